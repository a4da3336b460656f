//! Shards of version 1: a mark, a version byte, the fields in postcard, and a CRC-32 of all those.

const MARK: &[u8] = b"parlour-odds\x01";

/// The fields in `bytes`, if those are a whole shard of version 1.
pub(super) fn shard_fields(bytes: &[u8]) -> Option<&[u8]> {
    let (body, &checksum) = bytes.split_last_chunk()?;
    body.strip_prefix(MARK).filter(|_| crc32fast::hash(body) == u32::from_le_bytes(checksum))
}
