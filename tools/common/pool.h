/* Memory that lasts until the command ends. Running out of it ends the command. */
#pragma once

/* Takes over an allocation. `keep` lets NULL through; `must` does not. */
void *keep(void *memory);
void *must(void *memory);
