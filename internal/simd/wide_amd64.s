//go:build !purego

#include "textflag.h"

// LEAST and GREATEST fold the values in V into the lanes of M.
#define LEAST(V, M, T) \
	VPCMPGTQ  V, M, T \
	VBLENDVPD T, V, M, M

#define GREATEST(V, M, T) \
	VPCMPGTQ  M, V, T \
	VBLENDVPD T, V, M, M

TEXT ·extremes64(SB), NOSPLIT, $0-24
	MOVQ    lanes+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1
	VMOVDQA Y0, Y2
	VMOVDQA Y0, Y3

loop:
	VMOVDQU (SI), Y4
	VMOVDQU 32(SI), Y5
	LEAST(Y4, Y0, Y6)
	LEAST(Y5, Y1, Y7)
	GREATEST(Y4, Y2, Y8)
	GREATEST(Y5, Y3, Y9)
	ADDQ    $64, SI
	SUBQ    $8, CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET

TEXT ·extremes32(SB), NOSPLIT, $0-24
	MOVQ    lanes+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1

loop:
	VPMINSD (SI), Y0, Y0
	VPMAXSD (SI), Y1, Y1
	ADDQ    $32, SI
	SUBQ    $8, CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET

TEXT ·widen64(SB), NOSPLIT, $0-24
	MOVQ  dst+0(FP), DI
	MOVQ  values+8(FP), SI
	MOVQ  n+16(FP), CX
	VPXOR Y0, Y0, Y0

loop:
	VPERMQ      $0xD8, (SI), Y1
	VPCMPGTQ    Y1, Y0, Y2
	VPUNPCKLQDQ Y2, Y1, Y3
	VPUNPCKHQDQ Y2, Y1, Y4
	VMOVDQU     Y3, (DI)
	VMOVDQU     Y4, 32(DI)
	ADDQ        $32, SI
	ADDQ        $64, DI
	SUBQ        $4, CX
	JNZ         loop
	VZEROUPPER
	RET

#define EQ(R) VPCMPEQQ Y0, R, R
#define GT(R) VPCMPGTQ Y0, R, R
#define LT(R) VPCMPGTQ R, Y0, R

// FOUR tests the low halves of the values at OFFSET(SI), and gathers in Y5 how the high ones differ from their signs.
#define FOUR(OFFSET, TEST, BITS) \
	VMOVDQU     OFFSET(SI), Y1          \
	VPUNPCKHQDQ (OFFSET+32)(SI), Y1, Y2 \
	VPUNPCKLQDQ (OFFSET+32)(SI), Y1, Y1 \
	VPCMPGTQ    Y1, Y6, Y3              \
	VPXOR       Y3, Y2, Y2              \
	VPOR        Y2, Y5, Y5              \
	VPERMQ      $0xD8, Y1, Y1           \
	TEST(Y1)                            \
	VMOVMSKPD   Y1, BITS

#define LOOP(LABEL, TEST) \
LABEL:                 \
	FOUR(0, TEST, AX)  \
	FOUR(64, TEST, BX) \
	SHLL $4, BX        \
	ORL  BX, AX        \
	MOVB AX, (DI)      \
	ADDQ $128, SI      \
	INCQ DI            \
	DECQ CX            \
	JNZ  LABEL         \
	JMP  done

TEXT ·compareSmall(SB), NOSPLIT, $0-41
	MOVQ         out+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         words+16(FP), CX
	MOVB         o+24(FP), DX
	VPBROADCASTQ limit+32(FP), Y0
	VPXOR        Y5, Y5, Y5
	VPXOR        Y6, Y6, Y6
	SHLQ         $3, CX
	CMPB         DX, $1
	JEQ          greater
	JGT          less
	LOOP(equal, EQ)
	LOOP(greater, GT)
	LOOP(less, LT)

done:
	VPTEST Y5, Y5
	SETEQ  ret+40(FP)
	VZEROUPPER
	RET
