package org.fujizuka.config;

/** Links, TNIs, packets and trains. A TNI's two engines each run at the rate of a link. */
public record Network(
    int tnis,
    double psPerByte,
    int packetBytes,
    int packetOverheadBytes,
    long hopPs,
    long tniSendPs,
    long tniReceivePs,
    int trainPackets,
    int maxTrains,
    int shortPackets) {

  static Network of(Preset preset) {
    return new Network(
        preset.count("network.tnis", 1, 32),
        Picos.PER_SECOND / preset.number("network.link-bytes-per-second", 1e8, 1e12),
        preset.count("network.packet-bytes", 16, 1 << 14),
        preset.count("network.packet-overhead-bytes", 1, 1 << 10),
        preset.picos("network.hop-ns"),
        preset.picos("network.tni-send-ns"),
        preset.picos("network.tni-receive-ns"),
        preset.count("network.train-packets", 1),
        preset.count("network.max-trains", 1),
        preset.count("network.short-packets", 1, 8));
  }

  public long packets(long bytes) {
    return bytes <= packetBytes ? 1 : Math.ceilDiv(bytes, packetBytes);
  }

  /** How long a link is busy with a payload and its packets' overhead. */
  public long wirePs(long bytes) {
    return (long) Math.ceil((bytes + packets(bytes) * packetOverheadBytes) * psPerByte);
  }

  /** The payload of each train of a message but the last, which has the rest. */
  public long trainBytes(long bytes) {
    return Math.max(trainPackets, Math.ceilDiv(packets(bytes), maxTrains)) * packetBytes;
  }

  /** Whether a message is so small a train that it may hold a link without sharing it. */
  public boolean isShort(long bytes) {
    return bytes <= (long) Math.min(trainPackets, shortPackets) * packetBytes;
  }
}
