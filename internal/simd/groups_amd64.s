//go:build !purego

#include "textflag.h"

#define AHEAD 4096

// The loops over groups are scalar. They are here to ask for memory ahead, which Go cannot.
// Each stops at an id out of range and returns how many rows it has done, in steps of eight.

#define EIGHT_ROWS(ROW) \
	MOVQ   sums+0(FP), DI             \
	MOVL   groups+8(FP), AX           \
	MOVQ   ids+16(FP), BX             \
	MOVQ   values+24(FP), SI          \
	MOVQ   n+32(FP), CX               \
	DECL   AX                         \
	VMOVD  AX, X7                     \
	VPBROADCASTD X7, Y7               \
	XORL   DX, DX                     \
loop:                                 \
	PREFETCHT0 AHEAD(SI)(DX*8)        \
	PREFETCHT0 (AHEAD/2)(BX)(DX*4)    \
	VPMAXUD    (BX)(DX*4), Y7, Y6     \
	VPXOR      Y7, Y6, Y6             \
	VPTEST     Y6, Y6                 \
	JNZ        done                   \
	ROW(0)                            \
	ROW(1)                            \
	ROW(2)                            \
	ROW(3)                            \
	ROW(4)                            \
	ROW(5)                            \
	ROW(6)                            \
	ROW(7)                            \
	ADDQ       $8, DX                 \
	CMPQ       DX, CX                 \
	JLT        loop                   \
done:                                 \
	MOVQ DX, ret+40(FP)               \
	VZEROUPPER                        \
	RET

#define ADD_INTEGER(I) \
	MOVL (4*I)(BX)(DX*4), AX \
	MOVQ (8*I)(SI)(DX*8), R8 \
	ADDQ R8, (DI)(AX*8)

#define ADD_FLOAT(I) \
	MOVL   (4*I)(BX)(DX*4), AX \
	SHLQ   $4, AX              \
	VMOVSD (8*I)(SI)(DX*8), X0 \
	VMOVSD (DI)(AX*1), X1      \
	VADDSD X0, X1, X2          \
	VMOVSD X2, (DI)(AX*1)      \
	VSUBSD X1, X2, X3          \
	VSUBSD X3, X0, X0          \
	VSUBSD X3, X2, X3          \
	VSUBSD X3, X1, X3          \
	VADDSD X0, X3, X3          \
	VADDSD 8(DI)(AX*1), X3, X3 \
	VMOVSD X3, 8(DI)(AX*1)

TEXT ·addIntegers(SB), NOSPLIT, $0-48
	EIGHT_ROWS(ADD_INTEGER)

TEXT ·addFloats(SB), NOSPLIT, $0-48
	EIGHT_ROWS(ADD_FLOAT)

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
