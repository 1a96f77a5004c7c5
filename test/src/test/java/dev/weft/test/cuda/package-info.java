/** What is particular to CUDA. Tests with the tag {@code cuda} need the test driver, and a real one will not do. */
package dev.weft.test.cuda;
