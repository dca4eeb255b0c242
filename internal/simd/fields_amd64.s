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
