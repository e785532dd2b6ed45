//! A file served from the disk a piece at a time, so that a download that stalls holds little memory.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use axum::body::Body;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::task::spawn_blocking;

/// The bytes in one piece.
const PIECE: usize = 64 << 10;

/// The file at `path`, if there is one. The file mustn't change while it is being sent.
pub(super) async fn file(path: PathBuf) -> Option<Response> {
    let measured = path.clone();
    let length = spawn_blocking(|| fs::metadata(measured)).await.ok()?.ok()?.len();
    let pieces = stream::iter((0..length).step_by(PIECE)).then(move |start| {
        let path = path.clone();
        async move { spawn_blocking(move || read_piece(&path, start)).await? }
    });
    let kind = [(CONTENT_TYPE, "application/octet-stream")];
    Some((kind, [(CONTENT_LENGTH, length)], Body::from_stream(pieces)).into_response())
}

/// The file is opened for each piece, so that stalled downloads don't use up the limit on open files.
fn read_piece(path: &Path, start: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut piece) = (File::open(path)?, Vec::with_capacity(PIECE));
    file.seek(SeekFrom::Start(start))?;
    file.take(PIECE as u64).read_to_end(&mut piece)?;
    Ok(piece)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_file_of_several_pieces_arrives_whole_and_a_missing_one_gives_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("race.lhr");
        assert!(file(path.clone()).await.is_none());
        let bytes = Vec::from_iter((0..=250).cycle().take(2 * PIECE + 1));
        fs::write(&path, &bytes).unwrap();
        let body = file(path).await.unwrap().into_body();
        assert_eq!(axum::body::to_bytes(body, usize::MAX).await.unwrap(), bytes);
    }
}
