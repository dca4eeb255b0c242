//go:build !purego

#include "textflag.h"

// AHEAD is how far ahead to ask for memory: the processor's own prefetching stops at each page.
#define AHEAD 4096

// Tests compare the vector in R with the limit in Y0.
#define EQ_Q(R) VPCMPEQQ Y0, R, R
#define GT_Q(R) VPCMPGTQ Y0, R, R
#define LT_Q(R) VPCMPGTQ R, Y0, R
#define EQ_D(R) VPCMPEQD Y0, R, R
#define GT_D(R) VPCMPGTD Y0, R, R
#define LT_D(R) VPCMPGTD R, Y0, R
#define EQ_F(R) VCMPPD $0x00, Y0, R, R
#define GT_F(R) VCMPPD $0x1E, Y0, R, R
#define LT_F(R) VCMPPD $0x11, Y0, R, R

// LIMITS tests R against the next limits.
#define LIMITS(TEST, R) \
	VMOVDQU (R8), Y0 \
	ADDQ    R9, R8   \
	TEST(R)

// EIGHT64 and EIGHT32 test eight values at SI and store their bits at DI.
#define EIGHT64(TEST) \
	PREFETCHT0 AHEAD(SI) \
	VMOVDQU   (SI), Y1   \
	VMOVDQU   32(SI), Y2 \
	LIMITS(TEST, Y1)     \
	LIMITS(TEST, Y2)     \
	VMOVMSKPD Y1, AX     \
	VMOVMSKPD Y2, BX     \
	SHLL      $4, BX     \
	ORL       BX, AX     \
	MOVB      AX, (DI)   \
	ADDQ      $64, SI

#define EIGHT32(TEST) \
	VMOVDQU   (SI), Y1 \
	LIMITS(TEST, Y1)   \
	VMOVMSKPS Y1, AX   \
	MOVB      AX, (DI) \
	ADDQ      $32, SI

#define LOOP(LABEL, EIGHT, TEST) \
LABEL:          \
	EIGHT(TEST) \
	INCQ DI     \
	DECQ CX     \
	JNZ  LABEL  \
	VZEROUPPER  \
	RET

#define COMPARE(EIGHT, EQ, GT, LT) \
	MOVQ out+0(FP), DI          \
	MOVQ values+8(FP), SI       \
	MOVQ words+16(FP), CX       \
	MOVB o+24(FP), DX           \
	MOVQ limits_at+32(FP), R8   \
	MOVQ limits_step+40(FP), R9 \
	SHLQ $3, CX              \
	CMPB DX, $1              \
	JEQ  greater             \
	JGT  less                \
	LOOP(equal, EIGHT, EQ)   \
	LOOP(greater, EIGHT, GT) \
	LOOP(less, EIGHT, LT)

TEXT ·compareInt64(SB), NOSPLIT, $0-48
	COMPARE(EIGHT64, EQ_Q, GT_Q, LT_Q)

TEXT ·compareFloat64(SB), NOSPLIT, $0-48
	COMPARE(EIGHT64, EQ_F, GT_F, LT_F)

TEXT ·compareInt32(SB), NOSPLIT, $0-48
	COMPARE(EIGHT32, EQ_D, GT_D, LT_D)

TEXT ·compress32(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ keep+16(FP), DX
	MOVQ words+24(FP), CX
	MOVQ lanes+32(FP), R8
	SHLQ $3, CX

loop:
	PREFETCHT0 AHEAD(SI)
	PREFETCHT0 (AHEAD/2)(DI)
	MOVBLZX   (DX), AX
	VPMOVZXBD (R8)(AX*8), Y0
	VPERMD    (SI), Y0, Y0
	VMOVDQU   Y0, (DI)
	POPCNTL   AX, AX
	LEAQ      (DI)(AX*4), DI
	ADDQ      $32, SI
	INCQ      DX
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

// FOUR moves the values at OFFSET(SI) that the four bits in MASK keep to DI.
#define FOUR(MASK, OFFSET) \
	SHLL    $5, MASK           \
	VMOVDQU (R8)(MASK*1), Y0   \
	VPERMD  OFFSET(SI), Y0, Y0 \
	VMOVDQU Y0, (DI)           \
	POPCNTL MASK, MASK         \
	LEAQ    (DI)(MASK*8), DI

TEXT ·compress64(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ keep+16(FP), DX
	MOVQ words+24(FP), CX
	MOVQ lanes+32(FP), R8
	SHLQ $3, CX

loop:
	PREFETCHT0 AHEAD(SI)
	PREFETCHT0 (AHEAD/2)(DI)
	MOVBLZX (DX), AX
	MOVL    AX, BX
	ANDL    $15, AX
	SHRL    $4, BX
	FOUR(AX, 0)
	FOUR(BX, 32)
	ADDQ    $64, SI
	INCQ    DX
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

TEXT ·matchBytes(SB), NOSPLIT, $0-26
	MOVQ         out+0(FP), DI
	MOVQ         data+8(FP), SI
	MOVQ         words+16(FP), CX
	MOVBLZX      a+24(FP), AX
	MOVBLZX      b+25(FP), BX
	VMOVD        AX, X0
	VMOVD        BX, X1
	VPBROADCASTB X0, Y0
	VPBROADCASTB X1, Y1
	SHLQ         $1, CX

loop:
	VMOVDQU   (SI), Y2
	VPCMPEQB  Y0, Y2, Y3
	VPCMPEQB  Y1, Y2, Y2
	VPOR      Y2, Y3, Y2
	VPMOVMSKB Y2, AX
	MOVL      AX, (DI)
	ADDQ      $32, SI
	ADDQ      $4, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

TEXT ·extractBits(SB), NOSPLIT, $0-24
	MOVQ  word+0(FP), AX
	PEXTQ mask+8(FP), AX, AX
	MOVQ  AX, ret+16(FP)
	RET
