package org.fujizuka.protocol.recording;

import java.math.BigInteger;
import java.util.regex.Pattern;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.units.Picos;

/**
 * What some ranks have done with one path.
 *
 * @param rank the lowest of them
 * @param transfers those of the calls that read or write
 * @param picos the sum of all calls' times
 */
public record FileUse(
    String path,
    Area area,
    int rank,
    long calls,
    long transfers,
    long readBytes,
    long writtenBytes,
    BigInteger picos) {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  /** A path with a star for each number, which the files of all ranks and steps share. */
  public static String patternOf(String path) {
    int start = path.startsWith("/") ? path.indexOf('/', 1) + 1 : 0;
    return path.substring(0, start) + NUMBER.matcher(path.substring(start)).replaceAll("*");
  }

  public FileUse taking(long time) {
    return new FileUse(
        path, area, rank, calls, transfers, readBytes, writtenBytes, BigInteger.valueOf(time));
  }

  public FileUse and(FileUse other) {
    return new FileUse(
        path,
        area,
        Math.min(rank, other.rank),
        calls + other.calls,
        transfers + other.transfers,
        readBytes + other.readBytes,
        writtenBytes + other.writtenBytes,
        picos.add(other.picos));
  }

  public double seconds() {
    return picos.doubleValue() / Picos.PER_SECOND;
  }
}
