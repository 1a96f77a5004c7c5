/** What the back ends of drivers share. Nothing here knows any one API. */
package dev.weft.backend.common;
