/** The handlers that turn a process's calls into calls of the Java library, one class a subject. */
@NullMarked
package org.fujizuka.bridge.calls;

import org.jspecify.annotations.NullMarked;
