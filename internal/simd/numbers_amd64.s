//go:build !purego

#include "textflag.h"

#define AHEAD 4096

#define OPERANDS \
	MOVQ dst+0(FP), DI     \
	MOVQ x_at+8(FP), SI    \
	MOVQ x_step+16(FP), R8 \
	MOVQ y_at+24(FP), BX   \
	MOVQ y_step+32(FP), R9

// LOAD takes the next vectors of the operands into Y1 and Y2.
#define LOAD \
	VMOVUPD (SI), Y1 \
	VMOVUPD (BX), Y2 \
	ADDQ    R8, SI   \
	ADDQ    R9, BX

// EACH stores what STEP makes in Y0, and gathers in Y7 the faults that it leaves in Y3.
#define EACH(LABEL, STEP) \
LABEL:                     \
	LOAD                   \
	STEP                   \
	VMOVUPD Y0, (DI)(AX*8) \
	VORPD   Y3, Y7, Y7     \
	ADDQ    $4, AX         \
	CMPQ    AX, CX         \
	JLT     LABEL          \
	JMP     done

#define IS_NAN VCMPPD $3, Y0, Y0, Y3
#define COMBINE(LABEL, STEP) EACH(LABEL, STEP; IS_NAN)

#define SUM VADDPD Y2, Y1, Y0
#define DIFFERENCE VSUBPD Y2, Y1, Y0
#define PRODUCT VMULPD Y2, Y1, Y0
#define QUOTIENT VDIVPD Y2, Y1, Y0
#define LEAST VMINPD Y2, Y1, Y0
#define GREATEST VMAXPD Y2, Y1, Y0

// FLOORED leaves the floor of the quotient in Y4, the divisor's sign in Y2, and the rest times that sign in Y1.
// One fused step is exact unless the quotient is huge or was rounded up to a whole number. Y0 is NaN for those, and else 0.
#define FLOORED \
	VDIVPD       Y2, Y1, Y4         \
	VROUNDPD     $9, Y4, Y4         \
	VFNMADD231PD Y2, Y4, Y1         \
	VANDPD       Y8, Y2, Y2         \
	VXORPD       Y2, Y1, Y1         \
	VCMPPD       $0x19, Y10, Y1, Y3 \
	VANDNPD      Y4, Y8, Y0         \
	VCMPPD       $0x15, Y9, Y0, Y0  \
	VORPD        Y3, Y0, Y0

#define FLOOR FLOORED; VORPD Y4, Y0, Y0
#define REST FLOORED; VANDNPD Y1, Y8, Y1; VORPD Y2, Y1, Y1; VORPD Y1, Y0, Y0

TEXT ·combineFloats(SB), NOSPLIT, $0-57
	OPERANDS
	MOVQ         n+40(FP), CX
	MOVB         op+48(FP), DX
	MOVQ         $0x4310000000000000, AX // 2^50
	VMOVQ        AX, X9
	VPBROADCASTQ X9, Y9
	VPCMPEQQ     Y8, Y8, Y8
	VPSLLQ       $63, Y8, Y8
	VPXOR        Y10, Y10, Y10
	VPXOR        Y7, Y7, Y7
	XORL         AX, AX
	CMPB         DX, $6
	JEQ          least
	JGT          greatest
	CMPB         DX, $4
	JEQ          floor
	JGT          rest
	CMPB         DX, $2
	JEQ          multiply
	JGT          divide
	CMPB         DX, $1
	JEQ          subtract
	COMBINE(add, SUM)
	COMBINE(subtract, DIFFERENCE)
	COMBINE(multiply, PRODUCT)
	COMBINE(divide, QUOTIENT)
	COMBINE(floor, FLOOR)
	COMBINE(rest, REST)
	COMBINE(least, LEAST)
	COMBINE(greatest, GREATEST)

done:
	VPTEST Y7, Y7
	SETNE  anyNaN+56(FP)
	VZEROUPPER
	RET

// A sum has overflowed where its sign differs from those of both its terms.
#define SIGNS(SUM, A, B) VPXOR SUM, A, Y3; VPXOR SUM, B, Y4; VPAND Y4, Y3, Y3; VPAND Y8, Y3, Y3
#define WHOLE_SUM VPADDQ Y2, Y1, Y0; SIGNS(Y0, Y1, Y2)
#define WHOLE_DIFFERENCE VPSUBQ Y2, Y1, Y0; SIGNS(Y1, Y0, Y2)
#define SMALL_PRODUCT VPMULDQ Y2, Y1, Y0; VPADDQ Y9, Y1, Y1; VPADDQ Y9, Y2, Y2; VPOR Y2, Y1, Y3; VPSRLQ $32, Y3, Y3

TEXT ·combineIntegers(SB), NOSPLIT, $0-57
	OPERANDS
	MOVQ     n+40(FP), CX
	MOVB     op+48(FP), DX
	VPCMPEQQ Y8, Y8, Y8
	VPSLLQ   $63, Y8, Y8
	VPSRLQ   $32, Y8, Y9
	VPXOR    Y7, Y7, Y7
	XORL     AX, AX
	CMPB     DX, $1
	JEQ      subtract
	JGT      multiply
	EACH(add, WHOLE_SUM)
	EACH(subtract, WHOLE_DIFFERENCE)
	EACH(multiply, SMALL_PRODUCT)

done:
	VPTEST Y7, Y7
	SETEQ  right+56(FP)
	VZEROUPPER
	RET

// Added to the bits of 1.5 × 2^52, a small integer gives the float that much greater.
TEXT ·smallToFloats(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         $0x4338000000000000, AX
	VMOVQ        AX, X1
	VPBROADCASTQ X1, Y1
	XORL         AX, AX

loop:
	PREFETCHT0 AHEAD(SI)(AX*8)
	VPADDQ     (SI)(AX*8), Y1, Y0
	VSUBPD     Y1, Y0, Y0
	VMOVUPD    Y0, (DI)(AX*8)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        loop
	VZEROUPPER
	RET

// PLUS is Compensated.plus for the four values at OFFSET(SI).
#define PLUS(OFFSET, SUM, LOST) \
	VMOVUPD OFFSET(SI), Y4 \
	VADDPD  Y4, SUM, Y5    \
	VSUBPD  SUM, Y5, Y6    \
	VSUBPD  Y6, Y4, Y4     \
	VSUBPD  Y6, Y5, Y6     \
	VSUBPD  Y6, SUM, Y6    \
	VADDPD  Y4, Y6, Y6     \
	VADDPD  Y6, LOST, LOST \
	VMOVAPD Y5, SUM

TEXT ·mergeSums(SB), NOSPLIT, $0-56
	MOVQ sum+0(FP), DI
	MOVQ lost+8(FP), DX
	MOVQ xSum+16(FP), R8
	MOVQ xLost+24(FP), R9
	MOVQ ySum+32(FP), SI
	MOVQ yLost+40(FP), BX
	MOVQ n+48(FP), CX
	XORL AX, AX

loop:
	VMOVUPD (R8)(AX*8), Y0
	VMOVUPD (R9)(AX*8), Y1
	VADDPD  (BX)(AX*8), Y1, Y1
	PLUS(0, Y0, Y1)
	VMOVUPD Y0, (DI)(AX*8)
	VMOVUPD Y1, (DX)(AX*8)
	ADDQ    $32, SI
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER
	RET

#define INVERSE VDIVPD Y2, Y8, Y0
#define SAME_INVERSE VMOVAPD Y9, Y0

// CORRECTED takes sums in Y1, divisors in Y2 and their inverses in Y0.
#define CORRECTED \
	VMULPD       Y0, Y1, Y4         \
	VFNMADD231PD Y2, Y4, Y1         \
	VADDPD       (DX)(AX*8), Y1, Y1 \
	VCMPPD       $3, Y1, Y1, Y3     \
	VFMADD213PD  Y4, Y1, Y0         \
	VBLENDVPD    Y3, Y4, Y0, Y0

TEXT ·divideSums(SB), NOSPLIT, $0-56
	OPERANDS
	MOVQ         lost+40(FP), DX
	MOVQ         n+48(FP), CX
	MOVQ         $0x3ff0000000000000, AX
	VMOVQ        AX, X8
	VPBROADCASTQ X8, Y8
	VDIVPD       (BX), Y8, Y9
	XORL         AX, AX
	TESTQ        R9, R9
	JEQ          same
	EACH(each, INVERSE; CORRECTED)
	EACH(same, SAME_INVERSE; CORRECTED)

done:
	VZEROUPPER
	RET

// DISTANCES adds to SUM the products of the next vectors' distances from Y8 and Y9.
#define DISTANCES(SUM) LOAD; VSUBPD Y8, Y1, Y1; VSUBPD Y9, Y2, Y2; VFMADD231PD Y2, Y1, SUM

TEXT ·productLanes(SB), NOSPLIT, $0-64
	OPERANDS
	MOVQ         n+40(FP), CX
	VBROADCASTSD fromX+48(FP), Y8
	VBROADCASTSD fromY+56(FP), Y9
	VXORPD       Y4, Y4, Y4
	VXORPD       Y5, Y5, Y5
	VXORPD       Y6, Y6, Y6
	VXORPD       Y7, Y7, Y7

loop:
	DISTANCES(Y4); DISTANCES(Y5); DISTANCES(Y6); DISTANCES(Y7)
	SUBQ    $16, CX
	JNZ     loop
	VMOVUPD Y4, (DI)
	VMOVUPD Y5, 32(DI)
	VMOVUPD Y6, 64(DI)
	VMOVUPD Y7, 96(DI)
	VZEROUPPER
	RET

TEXT ·sumLanes(SB), NOSPLIT, $0-24
	MOVQ   lanes+0(FP), DI
	MOVQ   values+8(FP), SI
	MOVQ   n+16(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3

loop:
	PREFETCHT0 AHEAD(SI)
	PLUS(0, Y0, Y2)
	PLUS(32, Y1, Y3)
	ADDQ       $64, SI
	SUBQ       $8, CX
	JNZ        loop
	VMOVUPD    Y0, (DI)
	VMOVUPD    Y1, 32(DI)
	VMOVUPD    Y2, 64(DI)
	VMOVUPD    Y3, 96(DI)
	VZEROUPPER
	RET

// The shifts that bring each of four bits to the sign of its lane.
DATA toSign<>+0(SB)/8, $63
DATA toSign<>+8(SB)/8, $62
DATA toSign<>+16(SB)/8, $61
DATA toSign<>+24(SB)/8, $60
GLOBL toSign<>(SB), RODATA|NOPTR, $32

TEXT ·blend64(SB), NOSPLIT, $0-56
	OPERANDS
	MOVQ    pick+40(FP), DX
	MOVQ    words+48(FP), CX
	VMOVDQU toSign<>(SB), Y8
	XORL    AX, AX

word:
	VPBROADCASTQ (DX), Y3

four:
	LOAD
	VPSLLVQ   Y8, Y3, Y0
	VBLENDVPD Y0, Y1, Y2, Y0
	VMOVUPD   Y0, (DI)(AX*8)
	VPSRLQ    $4, Y3, Y3
	ADDQ      $4, AX
	TESTQ     $63, AX
	JNE       four
	ADDQ      $8, DX
	DECQ      CX
	JNE       word
	VZEROUPPER
	RET
