//go:build !purego

#include "textflag.h"

#define ALL(BYTE) ((BYTE-0x80)*32)(R8)

// SECOND finds the lead byte LOW before a byte below LIMIT, and HIGH before one that is not.
#define SECOND(LIMIT, LOW, HIGH) \
	VMOVDQU  ALL(LIMIT), Y2    \
	VPCMPGTB Y0, Y2, Y2        \
	VPCMPEQB ALL(LOW), Y1, Y3  \
	VPCMPEQB ALL(HIGH), Y1, Y4 \
	VPAND    Y3, Y2, Y3        \
	VPANDN   Y4, Y2, Y4        \
	VPOR     Y3, Y4, Y3        \
	VPOR     Y3, Y7, Y7

// Y0 holds 32 bytes, Y1 the byte before each, and Y7 gathers the faults.
TEXT ·validBlocks(SB), NOSPLIT, $0-25
	MOVQ    data+0(FP), SI
	MOVQ    blocks+8(FP), CX
	MOVQ    vectors+16(FP), R8
	VPXOR   Y7, Y7, Y7
	VPXOR   Y6, Y6, Y6
	VMOVDQU ALL(0xC0), Y5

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
	// A byte must be a continuation exactly where a lead byte calls for one.
	VMOVDQU  (SI), Y0
	VMOVDQU  -1(SI), Y1
	VMOVDQU  -2(SI), Y2
	VMOVDQU  -3(SI), Y3
	VPSUBUSB ALL(0xBF), Y1, Y4
	VPSUBUSB ALL(0xDF), Y2, Y2
	VPSUBUSB ALL(0xEF), Y3, Y3
	VPOR     Y2, Y3, Y2
	VPOR     Y2, Y4, Y2
	VPCMPGTB Y6, Y2, Y2
	VPCMPGTB Y0, Y5, Y3
	VPXOR    Y2, Y3, Y2
	VPOR     Y2, Y7, Y7

	// C0, C1 and bytes above F4 never occur.
	VPAND    ALL(0xFE), Y0, Y2
	VPCMPEQB Y5, Y2, Y2
	VPSUBUSB ALL(0xF4), Y0, Y3
	VPOR     Y2, Y3, Y2
	VPOR     Y2, Y7, Y7

	// Overlong forms, surrogates and code points above 10FFFF show in the second byte.
	SECOND(0xA0, 0xE0, 0xED)
	SECOND(0x90, 0xF0, 0xF4)
	ADDQ $32, SI
	DECQ CX
	JNZ  mixed

done:
	VPTEST Y7, Y7
	SETEQ  ret+24(FP)
	VZEROUPPER
	RET
