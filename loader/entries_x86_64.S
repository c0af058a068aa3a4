/* The entry points of functions that route on their first argument, for x86-64 ELF. The C versions
 * in gen_loader.py do the same, but compilers add a load for the gate and copy stack arguments.
 *
 * An aligned load is atomic and ordered on this processor, so the gate needs no more than that. */
#include "gate_values.h"

#ifdef __CET__
#include <cet.h>
#else
#define _CET_ENDBR
#endif

/* The low half of the ICD 2 tag. A function at such an address is sorted out by the range check. */
#define ICD2_TAG_LOW 0x434C3331

/* Runs start-up with the arguments kept, and goes on to slot %eax of the table that it gives. No
 * OpenCL function takes a floating-point argument. */
	.text
	.type first_call, @function
first_call:
	.cfi_startproc
.irp register, rax, rdi, rsi, rdx, rcx, r8, r9
	push %\register
	.cfi_adjust_cfa_offset 8
.endr
	test %rdi, %rdi
	setnz %dil
	movzbl %dil, %edi
	lea entries_table(%rip), %rsi
	call startup_run
	mov %rax, %r11
.irp register, r9, r8, rcx, rdx, rsi, rdi, rax
	pop %\register
	.cfi_adjust_cfa_offset -8
.endr
	jmp *(%r11, %rax, 8)
	.cfi_endproc
	.size first_call, . - first_call

.macro entry name, slot, exported
	.text
	.p2align 5
	.globl entry_\name
	.hidden entry_\name
	.type entry_\name, @function
.if \exported
	.globl \name
	.type \name, @function
\name:
.endif
entry_\name:
	_CET_ENDBR
	cmp gates_by_slot + 8 * \slot(%rip), %rdi
	jbe 1f
	mov (%rdi), %rax
3:	jmp *8 * \slot(%rax)

1:	jno 4f			/* NULL, or a gate other than GATE_KNOWN_ONLY */
	mov (%rdi), %rax
	cmpl $ICD2_TAG_LOW, (%rax)
	jne 2f
	mov 8(%rdi), %rax
	cmp roster_pool_start(%rip), %rax
	jb 4f
	cmp roster_pool_end(%rip), %rax
	jae 4f
	jmp *8 * \slot(%rax)

2:	.set .Lknown, GATE_KNOWN_TABLES * \slot
	.rept GATE_KNOWN_TABLES
	cmp gates_known + 8 * .Lknown(%rip), %rax
	je 3b
	.set .Lknown, .Lknown + 1
	.endr

	/* The checked path. */
4:	mov startup_published(%rip), %rax
	test %rax, %rax
	jnz 3b
	mov $\slot, %eax
	jmp first_call
	.size entry_\name, . - entry_\name
.if \exported
	.size \name, . - \name
.endif
.endm

/* None of them touches the stack, so one record for the unwinder covers them all. */
	.cfi_startproc
#include "entries.h"
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
