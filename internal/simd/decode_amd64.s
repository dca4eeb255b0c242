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

TEXT ·largest(SB), NOSPLIT, $0-20
	MOVQ  codes+0(FP), SI
	MOVQ  n+8(FP), CX
	VPXOR Y0, Y0, Y0

loop:
	VPMAXUD (SI), Y0, Y0
	ADDQ    $32, SI
	SUBQ    $8, CX
	JNZ     loop
	VEXTRACTI128 $1, Y0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0x4E, X0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0xB1, X0, X1
	VPMAXUD      X1, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+16(FP)
	VZEROUPPER
	RET

// ENTRY fills R with the entry for code I. Loads and blends beat the gather instructions on most processors.
#define ENTRY(BROADCAST, SIZE, I, R) \
	MOVL      (4*I)(SI), AX \
	BROADCAST (DX)(AX*SIZE), R

#define BLEND(BROADCAST, SIZE, I, LANES) \
	ENTRY(BROADCAST, SIZE, I, Y1) \
	VPBLENDD $LANES, Y1, Y0, Y0

#define FOUR64(I) \
	ENTRY(VPBROADCASTQ, 8, I, Y0)       \
	BLEND(VPBROADCASTQ, 8, (I+1), 0x0C) \
	BLEND(VPBROADCASTQ, 8, (I+2), 0x30) \
	BLEND(VPBROADCASTQ, 8, (I+3), 0xC0) \
	VMOVDQU Y0, (8*I)(DI)

TEXT ·lookUp32(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ table+8(FP), DX
	MOVQ codes+16(FP), SI
	MOVQ n+24(FP), CX

loop:
	ENTRY(VPBROADCASTD, 4, 0, Y0)
	BLEND(VPBROADCASTD, 4, 1, 0x02)
	BLEND(VPBROADCASTD, 4, 2, 0x04)
	BLEND(VPBROADCASTD, 4, 3, 0x08)
	BLEND(VPBROADCASTD, 4, 4, 0x10)
	BLEND(VPBROADCASTD, 4, 5, 0x20)
	BLEND(VPBROADCASTD, 4, 6, 0x40)
	BLEND(VPBROADCASTD, 4, 7, 0x80)
	VMOVDQU    Y0, (DI)
	PREFETCHT0 2048(DI)
	ADDQ       $32, SI
	ADDQ       $32, DI
	SUBQ       $8, CX
	JNZ        loop
	VZEROUPPER
	RET

TEXT ·lookUp64(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ table+8(FP), DX
	MOVQ codes+16(FP), SI
	MOVQ n+24(FP), CX

loop:
	FOUR64(0)
	FOUR64(4)
	PREFETCHT0 2048(DI)
	ADDQ       $32, SI
	ADDQ       $64, DI
	SUBQ       $8, CX
	JNZ        loop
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
