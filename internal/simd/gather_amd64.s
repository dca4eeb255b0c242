//go:build !purego

#include "textflag.h"

TEXT ·largest(SB), NOSPLIT, $0-20
	MOVQ  codes+0(FP), SI
	MOVQ  n+8(FP), CX
	VPXOR Y0, Y0, Y0

loop:
	PREFETCHT0 2048(SI)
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

#define EIGHT32 \
	ENTRY(VPBROADCASTD, 4, 0, Y0)   \
	BLEND(VPBROADCASTD, 4, 1, 0x02) \
	BLEND(VPBROADCASTD, 4, 2, 0x04) \
	BLEND(VPBROADCASTD, 4, 3, 0x08) \
	BLEND(VPBROADCASTD, 4, 4, 0x10) \
	BLEND(VPBROADCASTD, 4, 5, 0x20) \
	BLEND(VPBROADCASTD, 4, 6, 0x40) \
	BLEND(VPBROADCASTD, 4, 7, 0x80) \
	VMOVDQU Y0, (DI)

#define EIGHT64 FOUR64(0); FOUR64(4)

// ASK has memory send the entry for a code that lies lookAhead further on.
#define ASK(SIZE, I) MOVL (4*(128+I))(SI), AX; PREFETCHT0 (DX)(AX*SIZE)

#define NEXT(SIZE) PREFETCHT0 2048(DI); ADDQ $32, SI; ADDQ $(8*SIZE), DI; SUBQ $8, CX

// LOOK_UP asks ahead until only R8 codes are left.
#define LOOK_UP(SIZE, EIGHT) \
	CMPQ CX, R8                                            \
	JLE  near                                              \
far:                                                       \
	ASK(SIZE, 0); ASK(SIZE, 1); ASK(SIZE, 2); ASK(SIZE, 3) \
	ASK(SIZE, 4); ASK(SIZE, 5); ASK(SIZE, 6); ASK(SIZE, 7) \
	EIGHT                                                  \
	NEXT(SIZE)                                             \
	CMPQ CX, R8                                            \
	JGT  far                                               \
near:                                                      \
	EIGHT                                                  \
	NEXT(SIZE)                                             \
	JNZ  near                                              \
	VZEROUPPER                                             \
	RET

TEXT ·lookUp32(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ table+8(FP), DX
	MOVQ codes+16(FP), SI
	MOVQ n+24(FP), CX
	MOVQ unasked+32(FP), R8
	LOOK_UP(4, EIGHT32)

TEXT ·lookUp64(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ table+8(FP), DX
	MOVQ codes+16(FP), SI
	MOVQ n+24(FP), CX
	MOVQ unasked+32(FP), R8
	LOOK_UP(8, EIGHT64)

TEXT ·clampWords(SB), NOSPLIT, $0-36
	MOVQ         dst+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         n+16(FP), CX
	VPBROADCASTQ base+24(FP), Y0
	MOVL         last+32(FP), AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	VPXOR        Y2, Y2, Y2

loop:
	PREFETCHT0 4096(SI)
	VMOVDQU    (SI), Y3
	VMOVDQU    32(SI), Y4
	VPSUBQ     Y0, Y3, Y3
	VPSUBQ     Y0, Y4, Y4
	VSHUFPS    $0x88, Y4, Y3, Y5 // the low halves
	VSHUFPS    $0xDD, Y4, Y3, Y6 // the high ones
	VPCMPEQD   Y2, Y6, Y6
	VPMINUD    Y1, Y5, Y5
	VBLENDVPS  Y6, Y5, Y1, Y5
	VPERMQ     $0xD8, Y5, Y5
	VMOVDQU    Y5, (DI)
	ADDQ       $64, SI
	ADDQ       $32, DI
	SUBQ       $8, CX
	JNZ        loop
	VZEROUPPER
	RET

TEXT ·copySpans(SB), NOSPLIT, $0-104
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), R8
	MOVQ at+24(FP), R9
	MOVQ data_base+32(FP), SI
	MOVQ data_len+40(FP), R10
	MOVQ spans_base+56(FP), DX
	MOVQ spans_len+64(FP), CX
	MOVQ stride+80(FP), R13
	SUBQ R13, R8
	SUBQ R13, R10

next:
	CMPQ       CX, $48
	JLE        copy
	MOVQ       (8*48)(DX), AX
	SHRQ       $24, AX
	PREFETCHT0 (SI)(AX*1)
	PREFETCHT0 32(SI)(AX*1)
	PREFETCHT0 2048(DX)
	PREFETCHT0 2048(DI)(R9*1)

copy:
	MOVQ (DX), AX
	MOVL AX, BX
	SHRQ $24, AX
	ANDL $0xFFFFFF, BX
	LEAQ (AX)(BX*1), R11
	LEAQ (R9)(BX*1), R12
	CMPQ R11, R10
	JGT  done
	CMPQ R12, R8
	JGT  done

vector:
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU Y0, (DI)(R9*1)
	CMPQ    R13, $32
	JEQ     moved
	VMOVDQU 32(SI)(AX*1), Y0
	VMOVDQU Y0, 32(DI)(R9*1)

moved:
	ADDQ    R13, AX
	ADDQ    R13, R9
	CMPQ    R9, R12
	JLT     vector
	MOVQ    R12, R9
	MOVQ    R9, (DX)
	ADDQ    $8, DX
	DECQ    CX
	JNZ     next

done:
	MOVQ CX, left+88(FP)
	MOVQ R9, end+96(FP)
	VZEROUPPER
	RET
