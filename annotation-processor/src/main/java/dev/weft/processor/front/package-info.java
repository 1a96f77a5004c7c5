/** From javac's trees to the model, through the supported {@code com.sun.source} API alone. */
package dev.weft.processor.front;
