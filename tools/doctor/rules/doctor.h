#pragma once

int command_doctor(char **args);
