//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPREAD(VALUE, X, Y) \
	MOVL         $VALUE, AX \
	VMOVD        AX, X      \
	VPBROADCASTD X, Y

// The parsers keep the row in CX. The short ones take all n rows; the long ones take the n listed in rest.
#define BEGIN \
	MOVQ dst+0(FP), DI           \
	MOVQ rest+8(FP), R8          \
	MOVQ data+16(FP), SI         \
	MOVQ starts+24(FP), R9       \
	MOVQ ends+32(FP), R10        \
	MOVQ t+48(FP), R12           \
	XORL R11, R11                \
	SPREAD(0x30303030, X8, Y8)   \
	SPREAD(0x76767676, X9, Y9)   \
	SPREAD(0x010A010A, X10, Y10) \
	SPREAD(0x00010064, X11, Y11) \
	SPREAD(0x00012710, X12, Y12) \
	SPREAD(0x1E1E1E1E, X13, Y13) // '.' ^ '0'

// END ends the loop over R11, and lists at R8 the rows that it leaves.
#define END \
next:                   \
	INCQ R11            \
	CMPQ R11, n+40(FP)  \
	JLT  loop           \
	SUBQ rest+8(FP), R8 \
	SHRQ $2, R8         \
	MOVQ R8, ret+56(FP) \
	VZEROUPPER          \
	RET                 \
other:                  \
	MOVL CX, (R8)       \
	ADDQ $4, R8         \
	JMP  next

// FIELD loads the field, less any minus, into the end of vector V of WIDTH bytes, with the digits
// turned to values. It leaves their start in AX, their count in BX and 1 for a minus in R13.
#define FIELD(WIDTH, V, ZEROS) \
	MOVL  (R9)(CX*4), AX             \
	MOVL  (R10)(CX*4), BX            \
	VPXOR -WIDTH(SI)(BX*1), ZEROS, V \
	XORL  R13, R13                   \
	CMPB  (SI)(AX*1), $0x2D          \
	SETEQ R13                        \
	ADDL  R13, AX                    \
	SUBL  AX, BX                     \
	LEAL  -1(BX), DX                 \
	CMPL  DX, $WIDTH                 \
	JHS   other                      \
	VPAND (tables_last+32-WIDTH)(R12)(BX*1), V, V

// POINT sets DX to the place of the first point in V, or to WIDTH, and BX to the count of digits before it.
#define POINT(WIDTH, V, POINTS, SPARE) \
	VPCMPEQB  POINTS, V, SPARE \
	VPMOVMSKB SPARE, DX        \
	BTSQ      $WIDTH, DX       \
	TZCNTQ    DX, DX           \
	ADDL      DX, BX           \
	SUBL      $WIDTH, BX       \
	JEQ       other

// JOIN refuses a spare leading zero and all but digits, and joins each eight digits of V into 32 bits.
#define JOIN(V, SPARE, NINES, TENS, HUNDREDS, MYRIADS) \
	MOVBLZX    (SI)(AX*1), AX  \
	CMPL       BX, $1          \
	CMOVLEQ    BX, AX          \
	CMPL       AX, $0x30       \
	JEQ        other           \
	VPADDUSB   NINES, V, SPARE \
	VPMOVMSKB  SPARE, AX       \
	TESTL      AX, AX          \
	JNZ        other           \
	VPMADDUBSW TENS, V, V      \
	VPMADDWD   HUNDREDS, V, V  \
	VPACKUSDW  V, V, V         \
	VPMADDWD   MYRIADS, V, V

#define SIXTEEN(X) \
	VMOVQ  X, AX              \
	MOVL   AX, BX             \
	SHRQ   $32, AX            \
	IMUL3Q $100000000, BX, BX \
	ADDQ   BX, AX

// SHORT and LONG leave the number in AX. LONG takes those below 10^19.
#define SHORT \
	JOIN(X0, X1, X9, X10, X11, X12) \
	SIXTEEN(X0)

#define LONG \
	JOIN(Y0, Y1, Y9, Y10, Y11, Y12)     \
	VEXTRACTI128 $1, Y0, X1             \
	SIXTEEN(X1)                         \
	VMOVQ        X0, BX                 \
	RORQ         $32, BX                \
	CMPQ         BX, $1000              \
	JHS          other                  \
	MOVQ         $10000000000000000, R14 \
	IMULQ        R14, BX                \
	ADDQ         BX, AX

#define STORE_INTEGER \
	NEGQ R13            \
	XORQ R13, AX        \
	SUBQ R13, AX        \
	MOVQ AX, (DI)(CX*8)

#define STORE_FLOAT \
	SHLQ $63, R13       \
	ORQ  R13, AX        \
	MOVQ AX, (DI)(CX*8)

#define LISTED_ROW \
	MOVQ rest+8(FP), CX   \
	MOVL (CX)(R11*4), CX

#define SPREAD64(VALUE, X, Y) \
	MOVL         $VALUE, AX \
	VMOVD        AX, X      \
	VPBROADCASTQ X, Y

// LAST8 fills V with the 8 bytes before the end of field I from the row.
#define LAST8(I, V) \
	MOVL         (4*I)(R10)(R11*4), AX \
	VPBROADCASTQ -8(SI)(AX*1), V

// Four fields go together, one in each lane. Y1 has the bits that precede their digits, and Y3 gathers the faults.
TEXT ·tinyIntegers(SB), NOSPLIT, $0-64
	BEGIN
	SPREAD64(10000, X12, Y12)
	SPREAD64(0x1D, X13, Y13) // '-' ^ '0'
	SPREAD64(0xFF, X14, Y14)
	SPREAD64(8, X7, Y7)
	SPREAD64(56, X6, Y6)
	VPXOR Y5, Y5, Y5
	MOVQ  n+40(FP), R13
	ANDQ  $-4, R13
	JEQ   tail

loop:
	LAST8(0, Y0)
	LAST8(1, Y1)
	LAST8(2, Y2)
	LAST8(3, Y3)
	VPBLENDD   $0x0C, Y1, Y0, Y0
	VPBLENDD   $0xC0, Y3, Y2, Y2
	VPBLENDD   $0xF0, Y2, Y0, Y0
	VPXOR      Y8, Y0, Y0
	VMOVDQU    (R9)(R11*4), X1
	VPSUBD     (R10)(R11*4), X1, X1
	VPMOVSXDQ  X1, Y1
	VPADDQ     Y7, Y1, Y1
	VPSLLQ     $3, Y1, Y3
	VPSRLVQ    Y3, Y0, Y2
	VPAND      Y14, Y2, Y2
	VPCMPEQQ   Y13, Y2, Y4           // a minus
	VPAND      Y7, Y4, Y2
	VPADDQ     Y2, Y3, Y1
	VPOR       Y1, Y3, Y3
	VPANDN     Y3, Y6, Y3            // too long, or without digits
	VPSRLVQ    Y1, Y0, Y0
	VPAND      Y14, Y0, Y2
	VPSLLVQ    Y1, Y0, Y0
	VPCMPEQQ   Y5, Y2, Y2
	VPCMPEQQ   Y6, Y1, Y1
	VPANDN     Y2, Y1, Y2            // a spare leading zero
	VPOR       Y2, Y3, Y3
	VPADDUSB   Y9, Y0, Y2
	VPCMPGTB   Y2, Y5, Y2            // no digit
	VPOR       Y2, Y3, Y3
	VPMADDUBSW Y10, Y0, Y0
	VPMADDWD   Y11, Y0, Y0
	VPSRLQ     $32, Y0, Y1
	VPMULUDQ   Y12, Y0, Y0
	VPADDQ     Y1, Y0, Y0
	VPXOR      Y4, Y0, Y0
	VPSUBQ     Y4, Y0, Y0
	VMOVDQU    Y0, (DI)(R11*8)
	PREFETCHT0 2048(DI)(R11*8)
	VPCMPEQQ   Y5, Y3, Y3
	VMOVMSKPD  Y3, BX
	XORL       $15, BX
	JNZ        other

next:
	ADDQ $4, R11
	CMPQ R11, R13
	JLT  loop

tail:
	CMPQ R11, n+40(FP)
	JGE  done
	MOVL R11, (R8)
	ADDQ $4, R8
	INCQ R11
	JMP  tail

done:
	SUBQ rest+8(FP), R8
	SHRQ $2, R8
	MOVQ R8, ret+56(FP)
	VZEROUPPER
	RET

other:
	TZCNTL BX, AX
	ADDL   R11, AX
	MOVL   AX, (R8)
	ADDQ   $4, R8
	BLSRL  BX, BX
	JNZ    other
	JMP    next

TEXT ·shortIntegers(SB), NOSPLIT, $0-64
	BEGIN

loop:
	MOVQ R11, CX
	FIELD(16, X0, X8)
	SHORT
	STORE_INTEGER
	END

TEXT ·longIntegers(SB), NOSPLIT, $0-64
	BEGIN

loop:
	LISTED_ROW
	FIELD(32, Y0, Y8)
	LONG
	JS other
	STORE_INTEGER
	END

// With a point there are at most 15 digits, so only the division rounds.
TEXT ·shortFloats(SB), NOSPLIT, $0-64
	BEGIN

loop:
	MOVQ       R11, CX
	FIELD(16, X0, X8)
	POINT(16, X0, X13, X1)
	VMOVSD     tables_divisor(R12)(DX*8), X2
	SHLL       $4, DX
	VPSHUFB    tables_without(R12)(DX*1), X0, X0
	SHORT
	VCVTSI2SDQ AX, X8, X0
	VDIVSD     X2, X0, X0
	VMOVQ      X0, AX
	STORE_FLOAT
	PREFETCHT0 2048(DI)(CX*8)
	END

// Multiplying by a truncated reciprocal puts the true value within two units above the
// product. If both ends of that range round to one float, so does the value.
TEXT ·longFloats(SB), NOSPLIT, $0-64
	BEGIN

loop:
	LISTED_ROW
	FIELD(32, Y0, Y8)
	POINT(32, Y0, Y13, Y1)
	CMPL       DX, $32
	JEQ        other
	VPERM2I128 $0x08, Y0, Y0, Y1
	VPALIGNR   $15, Y1, Y0, Y1     // Y0 moved up a byte
	NEGQ       DX
	VMOVDQU    (tables_last+31)(R12)(DX*1), Y2
	VPBLENDVB  Y2, Y0, Y1, Y0      // which closes the gap at the point
	LONG
	LZCNTQ     AX, BX
	SHLXQ      BX, AX, AX
	ADDQ       (tables_exponent+31*8)(R12)(DX*8), BX
	MULQ       (tables_reciprocal+31*8)(R12)(DX*8)
	SHRQ       $1, DX
	VCVTSI2SDQ DX, X8, X0
	ADDQ       $2, DX
	VCVTSI2SDQ DX, X8, X1
	VUCOMISD   X0, X1
	JNE        other
	VMOVQ      X0, AX
	SHLQ       $52, BX
	SUBQ       BX, AX
	STORE_FLOAT
	END

// LOWEST stores the position of the lowest bit of AX, and clears it.
#define LOWEST(OFFSET) \
	TZCNTQ AX, BX         \
	BLSRQ  AX, AX         \
	ADDL   R8, BX         \
	MOVL   BX, OFFSET(R9)

// Each word takes at least usual steps, so that the branches go the same way for most.
TEXT ·positions(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ mask+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ usual+24(FP), R11
	XORL R8, R8

word:
	MOVQ    (SI), AX
	MOVQ    DI, R9
	POPCNTQ AX, DX
	LEAQ    (DI)(DX*4), DI
	CMPQ    DX, R11
	CMOVQLT R11, DX

four:
	LOWEST(0)
	LOWEST(4)
	LOWEST(8)
	LOWEST(12)
	ADDQ $16, R9
	SUBQ $4, DX
	JGT  four
	ADDQ $8, SI
	ADDL $64, R8
	DECQ CX
	JNZ  word
	SUBQ dst+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+32(FP)
	RET

// PAIRS fills V with the two positions of rows 0, 1, 4 and 5 from SI, and moves that on by two rows.
#define PAIRS(V) \
	VPBROADCASTQ (SI), V          \
	VPBROADCASTQ (SI)(DX*1), Y2   \
	VPBROADCASTQ (SI)(DX*4), Y3   \
	VPBROADCASTQ (SI)(BX*1), Y4   \
	VPBLENDD     $0x0C, Y2, V, V  \
	VPBLENDD     $0xC0, Y4, Y3, Y3 \
	VPBLENDD     $0xF0, Y3, V, V  \
	LEAQ         (SI)(DX*2), SI

TEXT ·neighbours(SB), NOSPLIT, $0-40
	MOVQ     starts+0(FP), R9
	MOVQ     ends+8(FP), R10
	MOVQ     grid+16(FP), SI
	MOVQ     width+32(FP), DX
	SHLQ     $2, DX
	LEAQ     (DX)(DX*4), BX
	XORL     CX, CX
	VPCMPEQD Y5, Y5, Y5

loop:
	PAIRS(Y0)
	PAIRS(Y1)
	LEAQ    (SI)(DX*4), SI
	VSHUFPS $0x88, Y1, Y0, Y2
	VSHUFPS $0xDD, Y1, Y0, Y3
	VPSUBD  Y5, Y2, Y2
	VPMINUD Y3, Y2, Y2
	VMOVDQU Y2, (R9)(CX*4)
	VMOVDQU Y3, (R10)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, rows+24(FP)
	JLT     loop
	VZEROUPPER
	RET
