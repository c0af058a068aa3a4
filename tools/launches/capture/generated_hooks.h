/* The hooks that gen_hooks.py writes, which only note what a call has done. */
#pragma once

void generated_hooks_add(void);
