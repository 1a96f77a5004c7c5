/**
 * What generated code calls. It lives in users' jars, so this package only ever grows; it is not meant for code written
 * by hand. {@code docs/formats.md} describes the contract.
 */
package dev.weft.spi;
