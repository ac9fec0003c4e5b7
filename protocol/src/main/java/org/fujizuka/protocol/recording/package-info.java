/** What a recorded launch writes down for reports and traces. */
@NullMarked
package org.fujizuka.protocol.recording;

import org.jspecify.annotations.NullMarked;
