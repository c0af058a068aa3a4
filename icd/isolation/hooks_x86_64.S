/* The entries of hooks.h. Each of a list passes its space's number on as a third argument. */
#include "hook_entries.h"

#ifdef __CET__
#include <cet.h>
#else
#define _CET_ENDBR
#endif

.macro entries name
	.text
	.balign HOOKS_ENTRY_SIZE
	.globl hooks_\name\()_entries
	.hidden hooks_\name\()_entries
	.type hooks_\name\()_entries, @function
hooks_\name\()_entries:
	.cfi_startproc
	.set .Lspace, 0
	.rept HOOKS_SPACES
	_CET_ENDBR
	mov $.Lspace, %edx
	jmp 1f
	.balign HOOKS_ENTRY_SIZE
	.set .Lspace, .Lspace + 1
	.endr
1:
.endm

/* Calls a function, and keeps the first two arguments. The third push aligns the stack. */
.macro call_keeping function
.irp register, rdi, rsi, rsi
	push %\register
	.cfi_adjust_cfa_offset 8
.endr
	call \function
.irp register, rsi, rsi, rdi
	pop %\register
	.cfi_adjust_cfa_offset -8
.endr
.endm

	entries dlopen
	mov (%rsp), %rcx
	jmp hooks_open
	.cfi_endproc

	entries dlsym
	mov (%rsp), %rcx
	call_keeping hooks_look_up
	test %rax, %rax
	jnz 2f
	jmp *hooks_real_dlsym(%rip)
2:	ret
	.cfi_endproc

	.globl hooks_iterate_entry
	.hidden hooks_iterate_entry
	.type hooks_iterate_entry, @function
hooks_iterate_entry:
	.cfi_startproc
	_CET_ENDBR
	call_keeping hooks_visit_host
	test %eax, %eax
	jnz 2f
	jmp *hooks_real_iterate(%rip)
2:	ret
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
