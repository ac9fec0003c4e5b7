/** The calls that read and write real bytes on the submitter's disk. */
@NullMarked
package org.fujizuka.protocol.disk;

import org.jspecify.annotations.NullMarked;
