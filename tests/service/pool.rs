use std::sync::atomic::Ordering;

use hanabi_arena::{
    request::ErrorCode,
    runtime::{Effort, Pool},
};
use tokio::sync::oneshot;

#[tokio::test]
async fn a_full_pool_refuses_and_a_dropped_call_frees_its_place() {
    let pool = Pool::new("test", 1, 1);
    let (started, running) = oneshot::channel();
    let mut endless = Box::pin(pool.run("club", Effort::Long, |cancelled| {
        started.send(()).unwrap();
        while !cancelled.load(Ordering::Relaxed) {
            std::thread::yield_now();
        }
        Ok(())
    }));
    let mut waiting = Box::pin(pool.run("club", Effort::Long, |_| Ok(7)));
    tokio::select! {
        biased;
        _ = &mut endless => panic!("the endless job ended"),
        _ = &mut waiting => panic!("a job overtook the running one"),
        _ = running => {}
    }
    assert_eq!(pool.run("club", Effort::Long, |_| Ok(())).await.unwrap_err().reason, ErrorCode::ServerBusy);
    drop(endless);
    assert_eq!(waiting.await.unwrap(), 7);
}
