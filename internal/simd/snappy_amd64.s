//go:build !purego

#include "textflag.h"

// ELEMENT decodes one element without a branch on its kind. BX is its length, CX its kind, DX its offset (for a literal,
// the length) and R8 where its bytes come from. It loads the next tag as if after a literal and as if after a copy, then chooses.
#define ELEMENT(TAG, IN, OUT, BASE, OVERLAPPING, LONG, COPIED, NEXT) \
	MOVWLZX 1(IN), DX           \
	MOVL    4(R12)(TAG*8), BX   \
	MOVWLZX 2(R12)(TAG*8), CX   \
	ANDL    (R12)(TAG*8), DX    \
	ORL     CX, DX              \
	MOVQ    OUT, R8             \
	SUBQ    DX, R8              \
	CMPQ    R8, BASE            \
	JB      done                \
	LEAQ    1(IN), R13          \
	MOVL    TAG, CX             \
	ANDL    $3, CX              \
	CMOVQEQ R13, R8            \
	CMOVLEQ BX, DX              \
	CMPL    DX, BX              \
	JB      OVERLAPPING         \
	VMOVDQU (R8), X0            \
	VMOVDQU X0, (OUT)           \
	CMPL    BX, $16             \
	JA      LONG                \
COPIED:                         \
	ADDQ    BX, OUT             \
NEXT:                           \
	SHRL    $2, TAG             \
	LEAQ    2(IN)(TAG*1), R8    \
	MOVBLZX 2(IN)(TAG*1), DX    \
	MOVBLZX 1(IN)(CX*1), TAG    \
	LEAQ    1(IN)(CX*1), IN      \
	TESTL   CX, CX              \
	CMOVLEQ DX, TAG             \
	CMOVQEQ R8, IN

// RARE is the branches of an ELEMENT. A copy that overlaps repeats a pattern: each step adds as many bytes as are known to be right.
#define RARE(OUT, OVERLAPPING, LONG, COPIED, NEXT, DOUBLE, REPEAT, REPEATED) \
LONG:                    \
	CMPL    BX, $64      \
	JA      done         \
	VMOVDQU 16(R8), X0   \
	VMOVDQU 32(R8), X1   \
	VMOVDQU 48(R8), X2   \
	VMOVDQU X0, 16(OUT)  \
	VMOVDQU X1, 32(OUT)  \
	VMOVDQU X2, 48(OUT)  \
	JMP     COPIED       \
OVERLAPPING:             \
	TESTL   DX, DX       \
	JZ      done         \
	CMPL    BX, $64      \
	JA      done         \
	ADDQ    OUT, BX      \
DOUBLE:                  \
	CMPL    DX, $16      \
	JAE     REPEAT       \
	VMOVDQU (R8), X0     \
	VMOVDQU X0, (OUT)    \
	ADDQ    DX, OUT      \
	ADDL    DX, DX       \
	CMPQ    OUT, BX      \
	JB      DOUBLE       \
	JMP     REPEATED     \
REPEAT:                  \
	VMOVDQU (R8), X0     \
	VMOVDQU X0, (OUT)    \
	ADDQ    $16, R8      \
	ADDQ    $16, OUT     \
	CMPQ    OUT, BX      \
	JB      REPEAT       \
REPEATED:                \
	MOVQ    BX, OUT      \
	JMP     NEXT

// A Snappy has Dst at 0, Src at 24, out at 48 and in at 56.
#define LOAD(BLOCK, TAG, IN, OUT, BASE) \
	MOVQ    BLOCK, BX   \
	MOVQ    0(BX), OUT  \
	MOVQ    24(BX), IN  \
	MOVQ    OUT, BASE   \
	ADDQ    48(BX), OUT \
	ADDQ    56(BX), IN  \
	MOVBLZX (IN), TAG

#define STORE(BLOCK, IN, OUT) \
	MOVQ BLOCK, BX   \
	SUBQ 0(BX), OUT  \
	SUBQ 24(BX), IN  \
	MOVQ OUT, 48(BX) \
	MOVQ IN, 56(BX)

TEXT ·unsnappyShort(SB), NOSPLIT, $0-24
	LOAD(s+0(FP), AX, SI, DI, R9)
	MOVQ n+8(FP), R11
	MOVQ tags+16(FP), R12
	PCALIGN $64

loop:
	ELEMENT(AX, SI, DI, R9, overlapping, long, copied, next)
	DECQ R11
	JNZ  loop

done:
	STORE(s+0(FP), SI, DI)
	RET
	RARE(DI, overlapping, long, copied, next, double, repeat, repeated)

TEXT ·unsnappyPairs(SB), NOSPLIT, $16-32
	LOAD(x+0(FP), AX, SI, DI, baseX-8(SP))
	LOAD(y+8(FP), R15, R9, R10, baseY-16(SP))
	MOVQ n+16(FP), R11
	MOVQ tags+24(FP), R12
	PCALIGN $64

loop:
	ELEMENT(AX, SI, DI, baseX-8(SP), overlappingX, longX, copiedX, nextX)
	ELEMENT(R15, R9, R10, baseY-16(SP), overlappingY, longY, copiedY, nextY)
	DECQ R11
	JNZ  loop

done:
	STORE(x+0(FP), SI, DI)
	STORE(y+8(FP), R9, R10)
	RET
	RARE(DI, overlappingX, longX, copiedX, nextX, doubleX, repeatX, repeatedX)
	RARE(R10, overlappingY, longY, copiedY, nextY, doubleY, repeatY, repeatedY)
