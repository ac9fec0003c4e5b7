/**
 * Where ranks spend their time, and the work that they do. Sums are whole numbers of any size, so
 * that they do not depend on the order in which ranks and partitions are added.
 */
@NullMarked
package org.fujizuka.protocol.profile;

import org.jspecify.annotations.NullMarked;
