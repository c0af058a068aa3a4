/* The doctor's report for people: problems first. */
#pragma once

void doctor_print(void);
