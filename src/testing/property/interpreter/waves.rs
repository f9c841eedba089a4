//! Decides which work-item runs next, and which lanes take part in an operation across lanes.
//!
//! Each work-item runs alone until it needs others. Of the lanes of a wave that wait, those at the earliest instruction
//! go on together. That is exact outside cycles. It is exact in the loops that `prepare` leaves too, if lanes also wait
//! for each other at the end of each trip.

use super::lanes::Crossing;
use super::values::Lanes;
use super::{Frame, Interpreter, Pause, Undefined};
use crate::forms::ir::{Body, ValueId};

struct Item<'a> {
    number: u32,
    frame: Frame<'a>,
    pause: Pause,
}

impl<'a> Interpreter<'a> {
    /// Runs one workgroup. An argument after the given ones is the number of the work-item.
    pub fn run(&mut self, body: &'a Body, arguments: &[u128], count: u32) -> Result<(), Undefined> {
        let start = |number: u32| {
            let arguments = arguments.iter().copied().chain([number.into()]);
            let frame = Self::frame(body, arguments.map(|bits| Lanes::from_elem(Some(bits), 1)));
            Item { number, frame, pause: Pause::EndOfTrip }
        };
        let mut items: Vec<Item> = (0..count).map(start).collect();
        loop {
            items.chunks_mut(self.rules.shape.size).try_for_each(|wave| self.run_wave(wave))?;
            let barrier = |item: &Item| if let Pause::Barrier(id) = item.pause { Some(id) } else { None };
            let mut barriers: Vec<_> = items.iter().map(barrier).collect();
            barriers.dedup();
            match barriers[..] {
                [None] => return Ok(()),
                [Some(_)] => self.memory.synchronize()?,
                _ => return Err("not all work-items reach a barrier"),
            }
        }
    }

    fn advance(&mut self, item: &mut Item<'a>) -> Result<(), Undefined> {
        self.item = item.number;
        item.pause = self.resume(&mut item.frame, self.rules.is_prepared)?;
        Ok(())
    }

    /// Until each lane has ended or is at a barrier.
    fn run_wave(&mut self, wave: &mut [Item<'a>]) -> Result<(), Undefined> {
        wave.iter_mut().try_for_each(|item| self.advance(item))?;
        let waits_at = |item: &Item| {
            matches!(item.pause, Pause::Crossing(..) | Pause::EndOfTrip).then_some((
                item.frame.block,
                item.frame.position,
                item.frame.has_waited,
            ))
        };
        while let Some(earliest) = wave.iter().filter_map(waits_at).min() {
            let lanes: Vec<usize> = (0..wave.len()).filter(|&lane| waits_at(&wave[lane]) == Some(earliest)).collect();
            if let Pause::Crossing(crossing, id) = wave[lanes[0]].pause {
                self.cross(crossing, id, wave, &lanes)?;
            }
            lanes.iter().try_for_each(|&lane| self.advance(&mut wave[lane]))?;
        }
        Ok(())
    }

    fn cross(&self, crossing: Crossing, id: ValueId, wave: &mut [Item], lanes: &[usize]) -> Result<(), Undefined> {
        let operands = |&lane: &usize| Ok((lane, self.operands(&wave[lane].frame, id)?));
        let active: Vec<_> = lanes.iter().map(operands).collect::<Result<_, Undefined>>()?;
        for &lane in lanes {
            wave[lane].frame.values[id.index()] = crossing.result(self.rules.shape, &active, lane)?;
        }
        Ok(())
    }
}
