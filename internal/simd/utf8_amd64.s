//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define ALL(BYTE, X, Y) \
	MOVL         $BYTE, AX \
	VMOVD        AX, X     \
	VPBROADCASTB X, Y

// BY_HIGH replaces each byte of V by the entry of TABLE for its high half.
#define BY_HIGH(V, TABLE) \
	VPSRLW  $4, V, V  \
	VPAND   Y11, V, V \
	VPSHUFB V, TABLE, V

// Y7 gathers the faults.
TEXT ·validBlocks(SB), NOSPLIT, $0-25
	MOVQ           data+0(FP), SI
	MOVQ           blocks+8(FP), CX
	MOVQ           pairs+16(FP), R8
	VPXOR          Y7, Y7, Y7
	VBROADCASTI128 bytePairs_firstHigh(R8), Y8
	VBROADCASTI128 bytePairs_firstLow(R8), Y9
	VBROADCASTI128 bytePairs_secondHigh(R8), Y10
	ALL(0x0F, X11, Y11)
	ALL(0x60, X12, Y12)
	ALL(0x70, X13, Y13)
	ALL(0x80, X14, Y14)

ascii:
	VMOVDQU   (SI), Y0
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	JNZ       mixed
	ADDQ      $32, SI
	DECQ      CX
	JNZ       ascii
	JMP       done

mixed:
	VMOVDQU (SI), Y0
	VMOVDQU -1(SI), Y1
	VPAND   Y11, Y1, Y2
	VPSHUFB Y2, Y9, Y2
	BY_HIGH(Y1, Y8)
	BY_HIGH(Y0, Y10)
	VPAND   Y1, Y0, Y0
	VPAND   Y2, Y0, Y0

	// The high bit is set where a lead byte further back calls for a second continuation.
	VMOVDQU  -2(SI), Y2
	VMOVDQU  -3(SI), Y3
	VPSUBUSB Y12, Y2, Y2
	VPSUBUSB Y13, Y3, Y3
	VPOR     Y2, Y3, Y2
	VPAND    Y14, Y2, Y2
	VPXOR    Y2, Y0, Y0
	VPOR     Y0, Y7, Y7
	ADDQ     $32, SI
	DECQ     CX
	JNZ      mixed

done:
	VPTEST Y7, Y7
	SETEQ  ret+24(FP)
	VZEROUPPER
	RET
