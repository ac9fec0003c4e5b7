/** The messages between the submitter and its workers, and their Kryo form. */
@NullMarked
package org.fujizuka.protocol.run;

import org.jspecify.annotations.NullMarked;
