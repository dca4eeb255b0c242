//go:build !purego

#include "textflag.h"

TEXT ·asciiBlocks(SB), NOSPLIT, $0-17
	MOVQ  data+0(FP), SI
	MOVQ  blocks+8(FP), CX
	VPXOR Y0, Y0, Y0

loop:
	VMOVDQU (SI), Y1
	VPOR    32(SI), Y1, Y1
	VPOR    Y1, Y0, Y0
	ADDQ    $64, SI
	DECQ    CX
	JNZ     loop
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	SETEQ     ret+16(FP)
	VZEROUPPER
	RET

#define SPREAD(X, Y) \
	VMOVD        AX, X \
	VPBROADCASTB X, Y

// Adding Y1 moves the letters to the 26 least signed bytes, which are those below Y2.
TEXT ·flipBlocks(SB), NOSPLIT, $0-33
	MOVQ  dst+0(FP), DI
	MOVQ  src+8(FP), SI
	MOVQ  blocks+16(FP), CX
	MOVL  $0x80, AX
	SUBB  first+24(FP), AX
	SPREAD(X1, Y1)
	MOVL  $(0x80+26), AX
	SPREAD(X2, Y2)
	MOVL  $0x20, AX
	SPREAD(X3, Y3)
	VPXOR Y0, Y0, Y0

loop:
	VMOVDQU  (SI), Y4
	VPOR     Y4, Y0, Y0
	VPADDB   Y1, Y4, Y5
	VPCMPGTB Y5, Y2, Y5
	VPAND    Y3, Y5, Y5
	VPXOR    Y5, Y4, Y4
	VMOVDQU  Y4, (DI)
	ADDQ     $32, SI
	ADDQ     $32, DI
	DECQ     CX
	JNZ      loop
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	SETEQ     ret+32(FP)
	VZEROUPPER
	RET
