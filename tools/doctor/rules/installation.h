/* Notices that an installation for the whole system has been undone. */
#pragma once

void doctor_install(void);
