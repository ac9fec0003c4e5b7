/** The TNIs' barrier gates, which synchronise and reduce with no processor. */
@NullMarked
package org.fujizuka.actors.gate;

import org.jspecify.annotations.NullMarked;
