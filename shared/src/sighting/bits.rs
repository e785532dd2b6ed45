//! Numbers of any width, end to end, with the lowest bits first.

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that aren't in `bytes` yet, of which there are under 32.
    pending: u64,
    count: u32,
}

impl BitWriter {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// How many bits have been written.
    pub(super) fn len(&self) -> u32 {
        8 * self.bytes.len() as u32 + self.count
    }

    /// Writes `value`, which fits in `width` bits. That is 32 at most.
    #[inline]
    pub(super) fn put(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.count;
        self.count += width;
        if self.count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.count) = (self.pending >> 32, self.count - 32);
        }
    }

    pub(super) fn put_flag(&mut self, flag: bool) {
        self.put(flag.into(), 1);
    }

    /// Writes a byte that usually fits in `usual` bits.
    pub(super) fn put_small(&mut self, value: u8, usual: u32) {
        let is_large = value >> usual != 0;
        self.put(u32::from(value) << 1 | u32::from(is_large), 1 + if is_large { 8 } else { usual });
    }

    /// Writes the first `width` bits of `words`, whose other bits are zero up to the end of a word.
    #[inline]
    pub(super) fn put_words(&mut self, words: &[[u8; 4]], width: u32) {
        for (word, done) in words.iter().zip((0..width).step_by(32)) {
            self.put(u32::from_le_bytes(*word), (width - done).min(32));
        }
    }

    /// Writes zeros up to the end of a word of 32 bits.
    pub(super) fn end_word(&mut self) {
        self.put(0, (32 - self.count) % 32);
    }

    /// The bytes, with the last filled out by zeros.
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}

/// Reads what a [`BitWriter`] was given. Each method gives `None` if the bytes run out.
pub(super) struct BitReader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), pending: 0, count: 0 }
    }

    #[inline]
    pub(super) fn take(&mut self, width: u32) -> Option<u32> {
        while self.count < width {
            self.pending |= u64::from(*self.bytes.next()?) << self.count;
            self.count += 8;
        }
        let value = self.pending & ((1 << width) - 1);
        (self.pending, self.count) = (self.pending >> width, self.count - width);
        Some(value as u32)
    }

    pub(super) fn take_flag(&mut self) -> Option<bool> {
        Some(self.take(1)? == 1)
    }

    pub(super) fn take_byte(&mut self) -> Option<u8> {
        Some(self.take(8)? as u8)
    }

    pub(super) fn take_small(&mut self, usual: u32) -> Option<u8> {
        let width = if self.take_flag()? { 8 } else { usual };
        Some(self.take(width)? as u8)
    }

    /// Whether no whole byte is left.
    pub(super) fn is_spent(&self) -> bool {
        self.bytes.len() == 0
    }
}
