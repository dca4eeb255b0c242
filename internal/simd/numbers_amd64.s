//go:build !purego

#include "textflag.h"

#define AHEAD 4096

#define COMBINE(LABEL, OP) \
LABEL:                        \
	VMOVUPD (SI)(AX*8), Y0    \
	OP      (BX)(AX*8), Y0, Y0 \
	VMOVUPD Y0, (DI)(AX*8)    \
	ADDQ    $4, AX            \
	CMPQ    AX, CX            \
	JLT     LABEL             \
	VZEROUPPER                \
	RET

TEXT ·combineFloats(SB), NOSPLIT, $0-33
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ y+16(FP), BX
	MOVQ n+24(FP), CX
	MOVB op+32(FP), DX
	XORL AX, AX
	CMPB DX, $2
	JEQ  multiply
	JGT  divide
	CMPB DX, $1
	JEQ  subtract
	COMBINE(add, VADDPD)
	COMBINE(subtract, VSUBPD)
	COMBINE(multiply, VMULPD)
	COMBINE(divide, VDIVPD)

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

TEXT ·scaleWords(SB), NOSPLIT, $0-40
	MOVQ         words+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         size+24(FP), BX
	MOVL         base+32(FP), AX
	MOVL         stride+36(FP), DX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	VMOVD        DX, X2
	VPBROADCASTD X2, Y2

loop:
	PREFETCHT0 AHEAD(SI)
	VMOVDQU    (SI), Y0
	CMPQ       BX, $4
	JEQ        narrow
	VSHUFPS    $0x88, 32(SI), Y0, Y0 // the low halves of eight values
	VPERMQ     $0xD8, Y0, Y0

narrow:
	VPSUBD  Y1, Y0, Y0
	CMPL    DX, $1
	JEQ     store
	VPMULLD Y2, Y0, Y0
	VPADDD  (DI), Y0, Y0

store:
	VMOVDQU Y0, (DI)
	LEAQ    (SI)(BX*8), SI
	ADDQ    $32, DI
	SUBQ    $8, CX
	JNZ     loop
	VZEROUPPER
	RET

// The shifts that bring each of four bits to the sign of its lane.
DATA toSign<>+0(SB)/8, $63
DATA toSign<>+8(SB)/8, $62
DATA toSign<>+16(SB)/8, $61
DATA toSign<>+24(SB)/8, $60
GLOBL toSign<>(SB), RODATA|NOPTR, $32

TEXT ·blend64(SB), NOSPLIT, $0-40
	MOVQ    dst+0(FP), DI
	MOVQ    x+8(FP), SI
	MOVQ    y+16(FP), DX
	MOVQ    pick+24(FP), BX
	MOVQ    words+32(FP), CX
	VMOVDQU toSign<>(SB), Y8
	XORL    AX, AX

word:
	VPBROADCASTQ (BX), Y1

four:
	VPSLLVQ   Y8, Y1, Y2
	VMOVUPD   (DX)(AX*8), Y0
	VBLENDVPD Y2, (SI)(AX*8), Y0, Y0
	VMOVUPD   Y0, (DI)(AX*8)
	VPSRLQ    $4, Y1, Y1
	ADDQ      $4, AX
	TESTQ     $63, AX
	JNE       four
	ADDQ      $8, BX
	DECQ      CX
	JNE       word
	VZEROUPPER
	RET
