#pragma once

// Runs the test cases that the arguments select, and returns the exit status.
int run_tests(int argc, char** argv);
