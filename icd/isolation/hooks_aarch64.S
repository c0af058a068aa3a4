/* The entries of hooks.h. Each of a list passes its space's number on as a third argument. */
#include "hook_entries.h"

.macro entries name
	.text
	.balign HOOKS_ENTRY_SIZE
	.globl hooks_\name\()_entries
	.hidden hooks_\name\()_entries
	.type hooks_\name\()_entries, %function
hooks_\name\()_entries:
	.cfi_startproc
	.set .Lspace, 0
	.rept HOOKS_SPACES
	hint 34 /* bti c */
	mov x2, .Lspace
	b 1f
	.balign HOOKS_ENTRY_SIZE
	.set .Lspace, .Lspace + 1
	.endr
1:
.endm

/* Calls a function, and keeps the first two arguments. Its result goes to x9. */
.macro call_keeping function
	stp x29, x30, [sp, -32]!
	.cfi_def_cfa_offset 32
	.cfi_offset 29, -32
	.cfi_offset 30, -24
	mov x29, sp
	stp x0, x1, [sp, 16]
	bl \function
	mov x9, x0
	ldp x0, x1, [sp, 16]
	ldp x29, x30, [sp], 32
	.cfi_restore 29
	.cfi_restore 30
	.cfi_def_cfa_offset 0
.endm

.macro jump_through pointer
	adrp x16, \pointer
	ldr x16, [x16, :lo12:\pointer]
	br x16
.endm

	entries dlopen
	mov x3, x30
	b hooks_open
	.cfi_endproc

	entries dlsym
	mov x3, x30
	call_keeping hooks_look_up
	cbnz x9, 2f
	jump_through hooks_real_dlsym
2:	mov x0, x9
	ret
	.cfi_endproc

	.globl hooks_iterate_entry
	.hidden hooks_iterate_entry
	.type hooks_iterate_entry, %function
hooks_iterate_entry:
	.cfi_startproc
	hint 34 /* bti c */
	call_keeping hooks_visit_host
	cbnz w9, 2f
	jump_through hooks_real_iterate
2:	mov x0, x9
	ret
	.cfi_endproc

	.section .note.GNU-stack, "", %progbits

/* Without this note, the linker would take branch protection from the whole library. */
#if defined(__ARM_FEATURE_BTI_DEFAULT) && __ARM_FEATURE_BTI_DEFAULT
	.section .note.gnu.property, "a"
	.balign 8
	.word 4, 16, 5
	.asciz "GNU"
	.word 0xC0000000, 4, 1, 0
#endif
