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

// A byte with its high bit set looks up zero in the rows. The last 16 bytes may overlap those before.
TEXT ·nextMember(SB), NOSPLIT, $0-40
	MOVQ    text_base+0(FP), SI
	MOVQ    text_len+8(FP), CX
	MOVQ    rows+16(FP), AX
	MOVL    wide+24(FP), R8
	VMOVDQU (AX), X1
	MOVQ    $0x8040201008040201, AX
	VMOVQ   AX, X2
	MOVL    $0x07, AX
	SPREAD(X3, X3)
	SUBQ    $16, CX
	XORL    DI, DI

loop:
	VMOVDQU   (SI)(DI*1), X0
	VPSHUFB   X0, X1, X4
	VPSRLW    $4, X0, X5
	VPAND     X3, X5, X5
	VPSHUFB   X5, X2, X5
	VPAND     X5, X4, X4
	VPCMPEQB  X5, X4, X4
	VPMOVMSKB X4, AX
	VPMOVMSKB X0, DX
	ANDL      R8, DX
	ORL       DX, AX
	JNZ       found
	ADDQ      $16, DI
	CMPQ      DI, CX
	JLE       loop
	LEAQ      16(CX), AX
	CMPQ      DI, AX
	JEQ       done
	MOVQ      CX, DI
	JMP       loop

found:
	BSFL AX, AX
	ADDQ DI, AX

done:
	MOVQ AX, ret+32(FP)
	RET
