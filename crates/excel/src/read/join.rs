//! Running any number of reads side by side, so that they share their round trips.

use deskhand_base::Result;
use futures::future::{self, LocalBoxFuture};

/// Like the function of this name in `futures`. That one brings a whole scheduler for each type of
/// future, so the futures are boxed here, and the bundle holds only one.
pub async fn try_join_all<T>(
    reads: impl IntoIterator<Item = impl Future<Output = Result<T>>>,
) -> Result<Vec<T>> {
    let reads: Vec<_> = reads.into_iter().collect();
    let mut results: Vec<Option<T>> = reads.iter().map(|_| None).collect();
    let mut boxed: Vec<LocalBoxFuture<Result<()>>> = Vec::new();
    for (read, result) in reads.into_iter().zip(&mut results) {
        boxed.push(Box::pin(async move {
            *result = Some(read.await?);
            Ok(())
        }));
    }
    future::try_join_all(boxed).await?;
    let mut values = Vec::new();
    for result in results {
        values.extend(result);
    }
    Ok(values)
}
