//! A checkpoint: the networks and their optimisers, from which a run goes on as if it had never stopped.

use std::io::ErrorKind;
use std::path::Path;

use super::TrainError;
use super::model::Learner;

const MAGIC: &[u8; 8] = b"HANABIC1";

fn refusal(path: &Path, cause: impl ToString) -> TrainError {
    TrainError::Checkpoint { path: path.to_owned(), cause: cause.to_string() }
}

/// `identity` stands for the recipe and the features.
pub fn save(path: &Path, identity: u64, learners: &[Learner]) -> Result<(), TrainError> {
    let mut bytes = [*MAGIC, identity.to_le_bytes(), learners[0].steps.to_le_bytes()].concat();
    bytes.extend(learners.iter().flat_map(Learner::numbers).flat_map(|number| number.to_le_bytes()));
    crate::formats::replace(path, &bytes).map_err(|cause| refusal(path, cause))
}

/// Leaves `learners` as they are if there is no such file.
pub fn load(path: &Path, identity: u64, learners: &mut [Learner]) -> Result<(), TrainError> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return save(path, identity, learners),
        read => read.map_err(|cause| refusal(path, cause))?,
    };
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| refusal(path, "it is no checkpoint; name another file"))?;
    let rest = rest
        .strip_prefix(&identity.to_le_bytes())
        .ok_or_else(|| refusal(path, "it is of another recipe or other features; delete it to start from scratch"))?;
    let expected = size_of::<f32>() * learners.iter().flat_map(Learner::numbers).count();
    let whole = rest.split_first_chunk().filter(|(_, numbers)| numbers.len() == expected);
    let (steps, numbers) =
        whole.ok_or_else(|| refusal(path, "it has the wrong length; delete it to start from scratch"))?;
    learners.iter_mut().for_each(|learner| learner.steps = u64::from_le_bytes(*steps));
    let places = learners.iter_mut().flat_map(Learner::numbers_mut);
    places.zip(numbers.as_chunks().0).for_each(|(place, bytes)| *place = f32::from_le_bytes(*bytes));
    Ok(())
}
