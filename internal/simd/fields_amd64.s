//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPREAD(VALUE, X, Y) \
	MOVL         $VALUE, AX \
	VMOVD        AX, X      \
	VPBROADCASTD X, Y

// LANES loads into Y the positions of the bits in byte N of the word at SI, and counts them in COUNT.
#define LANES(N, Y, COUNT) \
	MOVBLZX   N(SI), COUNT     \
	VPMOVZXBD (R8)(COUNT*8), Y \
	VPADDD    Y0, Y, Y         \
	VPADDD    Y1, Y0, Y0       \
	POPCNTL   COUNT, COUNT

#define STORE(Y, COUNT) \
	VMOVDQU Y, (DI)(DX*4) \
	ADDQ    COUNT, DX

TEXT ·positions(SB), NOSPLIT, $0-40
	MOVQ  dst+0(FP), DI
	MOVQ  mask+8(FP), SI
	MOVQ  words+16(FP), CX
	MOVQ  lanes+24(FP), R8
	XORL  DX, DX
	VPXOR Y0, Y0, Y0
	SPREAD(8, X1, Y1)

loop:
	LANES(0, Y2, AX)
	LANES(1, Y3, BX)
	LANES(2, Y4, R9)
	LANES(3, Y5, R10)
	LANES(4, Y6, R11)
	LANES(5, Y7, R12)
	LANES(6, Y8, R13)
	LANES(7, Y9, R14)
	STORE(Y2, AX)
	STORE(Y3, BX)
	STORE(Y4, R9)
	STORE(Y5, R10)
	STORE(Y6, R11)
	STORE(Y7, R12)
	STORE(Y8, R13)
	STORE(Y9, R14)
	ADDQ $8, SI
	DECQ CX
	JNZ  loop
	MOVQ DX, ret+32(FP)
	VZEROUPPER
	RET

// The parsers keep the row in CX, the data in SI, starts in R9, ends in R10 and the tables in R12.
#define CONSTANTS \
	SPREAD(0x30303030, X8, Y8)   \
	SPREAD(0x76767676, X9, Y9)   \
	SPREAD(0x010A010A, X10, Y10) \
	SPREAD(0x00010064, X11, Y11) \
	SPREAD(0x00012710, X12, Y12) \
	XORL CX, CX

// FIELD leaves the digits' values at the end of X0, their start in AX, their count
// in BX and 1 for a minus in R13.
#define FIELD \
	MOVL    (R9)(CX*4), AX                 \
	MOVL    (R10)(CX*4), BX                \
	VPXOR   -16(SI)(BX*1), X8, X0          \
	XORL    R13, R13                       \
	CMPB    (SI)(AX*1), $0x2D              \
	SETEQ   R13                            \
	ADDL    R13, AX                        \
	SUBL    AX, BX                         \
	LEAL    -1(BX), DX                     \
	CMPL    DX, $15                        \
	JHI     other                          \
	SHLL    $4, DX                         \
	VPAND   tables_last+16(R12)(DX*1), X0, X0

// NUMBER joins the digits of X0, of which BX stand before any point, into AX.
#define NUMBER \
	MOVBLZX    (SI)(AX*1), AX     \
	CMPL       BX, $1             \
	CMOVLEQ    BX, AX             \
	CMPL       AX, $0x30          \
	JEQ        other              \
	VPADDUSB   X9, X0, X1         \
	VPMOVMSKB  X1, AX             \
	TESTL      AX, AX             \
	JNZ        other              \
	VPMADDUBSW X10, X0, X0        \
	VPMADDWD   X11, X0, X0        \
	VPACKUSDW  X0, X0, X0         \
	VPMADDWD   X12, X0, X0        \
	VMOVQ      X0, AX             \
	MOVL       AX, BX             \
	SHRQ       $32, AX            \
	IMUL3Q     $100000000, BX, BX \
	ADDQ       BX, AX

// NEXT ends the loop, and lists at R8 the rows that it leaves to Go.
#define NEXT \
next:             \
	INCQ CX       \
	CMPQ CX, R11  \
	JLT  loop     \
	JMP  done     \
other:            \
	MOVL CX, (R8) \
	ADDQ $4, R8   \
	JMP  next     \
done:             \
	VZEROUPPER

TEXT ·parseIntegers(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ rest+8(FP), R8
	MOVQ data+16(FP), SI
	MOVQ starts+24(FP), R9
	MOVQ ends+32(FP), R10
	MOVQ n+40(FP), R11
	MOVQ t+48(FP), R12
	CONSTANTS

loop:
	FIELD
	NUMBER
	NEGQ R13
	XORQ R13, AX
	SUBQ R13, AX
	MOVQ AX, (DI)(CX*8)
	NEXT
	SUBQ rest+8(FP), R8
	SHRQ $2, R8
	MOVQ R8, ret+56(FP)
	RET

// With a point there are at most 15 digits, so only the division rounds.
TEXT ·parseFloats(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ rest+8(FP), R8
	MOVQ data+16(FP), SI
	MOVQ starts+24(FP), R9
	MOVQ ends+32(FP), R10
	MOVQ n+40(FP), R11
	MOVQ t+48(FP), R12
	CONSTANTS
	SPREAD(0x1E1E1E1E, X13, Y13) // '.' ^ '0'

loop:
	FIELD
	VPCMPEQB   X13, X0, X1
	VPMOVMSKB  X1, DX
	ORL        $0x10000, DX
	BSFL       DX, DX
	VMOVSD     tables_divisor(R12)(DX*8), X2
	ADDL       DX, BX
	SUBL       $16, BX
	JEQ        other
	SHLL       $4, DX
	VPSHUFB    tables_without(R12)(DX*1), X0, X0
	NUMBER
	VCVTSI2SDQ AX, X8, X0
	VDIVSD     X2, X0, X0
	VMOVQ      X0, AX
	SHLQ       $63, R13
	ORQ        R13, AX
	MOVQ       AX, (DI)(CX*8)
	NEXT
	SUBQ       rest+8(FP), R8
	SHRQ       $2, R8
	MOVQ       R8, ret+56(FP)
	RET
