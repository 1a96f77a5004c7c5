/** Takes classes through javac's rounds, and kernels through the stages. */
package dev.weft.processor.driver;
