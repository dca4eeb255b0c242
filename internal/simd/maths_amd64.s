//go:build !purego

#include "textflag.h"

// NEXT stores Y0, and loops or returns.
#define NEXT(LABEL) \
	VMOVUPD Y0, (DI)(AX*8) \
	ADDQ    $4, AX         \
	CMPQ    AX, CX         \
	JLT     LABEL          \
	VZEROUPPER             \
	RET

#define ROUND(LABEL, MODE) \
LABEL:                        \
	VMOVUPD   (SI)(AX*8), Y1  \
	VMULPD    Y8, Y1, Y0      \
	VSUBPD    Y0, Y0, Y2      \
	VCMPPD    $3, Y2, Y2, Y2  \
	VROUNDPD  MODE, Y0, Y0    \
	VDIVPD    Y8, Y0, Y0      \
	VBLENDVPD Y2, Y1, Y0, Y0  \
	NEXT(LABEL)

TEXT ·roundFloats(SB), NOSPLIT, $0-33
	MOVQ         dst+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD scale+24(FP), Y8
	MOVB         r+32(FP), DX
	XORL         AX, AX
	CMPB         DX, $2
	JEQ          up
	JGT          zero
	CMPB         DX, $1
	JEQ          down
	ROUND(even, $8)
	ROUND(down, $9)
	ROUND(up, $10)
	ROUND(zero, $11)

TEXT ·squareRoots(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	XORL AX, AX

loop:
	VSQRTPD (SI)(AX*8), Y0
	NEXT(loop)

#define CONSTANT(I) (I*32)(BX)

// TERM is one step of the polynomial in Y3 at Y4.
#define TERM(I) \
	VMULPD Y4, Y3, Y3 \
	VADDPD CONSTANT(I), Y3, Y3

#define TEN_TERMS \
	VMOVUPD CONSTANT(6), Y3 \
	TERM(7); TERM(8); TERM(9); TERM(10); TERM(11); TERM(12); TERM(13); TERM(14); TERM(15)

TEXT ·logarithms(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ s+24(FP), BX
	XORL AX, AX

loop:
	VMOVUPD (SI)(AX*8), Y0
	VPADDQ  CONSTANT(2), Y0, Y0
	VPSRLQ  $52, Y0, Y1
	VPOR    CONSTANT(4), Y1, Y1
	VSUBPD  CONSTANT(16), Y1, Y1 // k
	VPSLLQ  $12, Y0, Y0
	VPSRLQ  $12, Y0, Y0
	VPADDQ  CONSTANT(3), Y0, Y0
	VADDPD  CONSTANT(5), Y0, Y2
	VSUBPD  CONSTANT(5), Y0, Y0  // f
	VDIVPD  Y2, Y0, Y2           // s
	VMULPD  Y2, Y2, Y4
	TEN_TERMS
	VMULPD  Y4, Y3, Y3
	VSUBPD  Y3, Y0, Y3
	VMULPD  Y2, Y3, Y3
	VMULPD  CONSTANT(1), Y1, Y2
	VSUBPD  Y2, Y3, Y3
	VSUBPD  Y3, Y0, Y0
	VMULPD  CONSTANT(0), Y1, Y1
	VADDPD  Y1, Y0, Y0
	NEXT(loop)

TEXT ·exponentials(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ s+24(FP), BX
	XORL AX, AX

loop:
	VMOVUPD (SI)(AX*8), Y4
	VMULPD  CONSTANT(2), Y4, Y0
	VADDPD  CONSTANT(3), Y0, Y0
	VSUBPD  CONSTANT(3), Y0, Y1 // k
	VMULPD  CONSTANT(0), Y1, Y2
	VSUBPD  Y2, Y4, Y4
	VMULPD  CONSTANT(1), Y1, Y2
	VSUBPD  Y2, Y4, Y4          // r
	TEN_TERMS
	TERM(16)
	TERM(17)
	VMULPD  Y4, Y4, Y2
	VMULPD  Y2, Y3, Y3
	VADDPD  Y4, Y3, Y3
	VADDPD  CONSTANT(5), Y3, Y3
	VPSLLQ  $52, Y0, Y0
	VPADDQ  Y3, Y0, Y0
	NEXT(loop)
