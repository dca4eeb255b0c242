//go:build !purego

#include "textflag.h"

// DEAL spreads values of SIZE bytes at SI over the vector at OFFSET(DI), as the bits in MASK say.
#define DEAL(MASK, SIZE, OFFSET) \
	VPMOVSXBD (R8)(MASK*8), Y0 \
	VPERMD    (SI), Y0, Y1     \
	VPSRAD    $31, Y0, Y0      \
	VPANDN    Y1, Y0, Y1       \
	VMOVDQU   Y1, OFFSET(DI)   \
	POPCNTL   MASK, MASK       \
	LEAQ      (SI)(MASK*SIZE), SI

TEXT ·expand32(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ keep+16(FP), DX
	MOVQ words+24(FP), CX
	MOVQ sources+32(FP), R8
	SHLQ $3, CX

loop:
	MOVBLZX (DX), AX
	DEAL(AX, 4, 0)
	ADDQ    $32, DI
	INCQ    DX
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

TEXT ·expand64(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ keep+16(FP), DX
	MOVQ words+24(FP), CX
	MOVQ sources+32(FP), R8
	SHLQ $3, CX

loop:
	MOVBLZX (DX), AX
	MOVL    AX, BX
	ANDL    $15, AX
	SHRL    $4, BX
	DEAL(AX, 8, 0)
	DEAL(BX, 8, 32)
	PREFETCHT0 2048(DI)
	ADDQ    $64, DI
	INCQ    DX
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

// UNORDERED gathers in Y0 whether either of two vectors has a NaN.
#define UNORDERED(LABEL, COMPARE) \
LABEL:                         \
	VMOVDQU (SI), Y1           \
	COMPARE $3, 32(SI), Y1, Y1 \
	VPOR    Y1, Y0, Y0         \
	ADDQ    $64, SI            \
	SUBQ    $64, CX            \
	JNZ     LABEL

TEXT ·anyNaN(SB), NOSPLIT, $0-25
	MOVQ  values+0(FP), SI
	MOVQ  bytes+8(FP), CX
	MOVQ  size+16(FP), DX
	VPXOR Y0, Y0, Y0
	CMPQ  DX, $4
	JEQ   narrow
	UNORDERED(wide, VCMPPD)
	JMP   done
	UNORDERED(narrow, VCMPPS)

done:
	VPTEST Y0, Y0
	SETNE  ret+24(FP)
	VZEROUPPER
	RET
