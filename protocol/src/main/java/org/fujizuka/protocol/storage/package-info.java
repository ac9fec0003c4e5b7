/**
 * Files, ranges and caches, as the storage actors know them: they give a call its time, and hold no
 * bytes.
 */
@NullMarked
package org.fujizuka.protocol.storage;

import org.jspecify.annotations.NullMarked;
