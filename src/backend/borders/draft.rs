//! The cube so far: the queens cut from the core, the queens added, and what that demands of each block.
//!
//! No added queen is ever attacked, since each block keeps a choice that meets all the demands on it. The rows,
//! columns and pillars are the callers' business. Every change can be undone.

use itertools::{Itertools, iproduct};

use super::face::{Face, Square};
use super::fibre::Demand;
use super::geometry::{Point, in_layer, seen_along};
use super::torus::{Need, Torus};
use crate::verify::counterexample::bordered::Certificate;

/// A block has about three demands. This many fill 32 bytes, and a further one is refused.
const MOST_DEMANDS: usize = 14;

#[derive(Clone, Copy)]
struct Block {
    demands: [Demand; MOST_DEMANDS],
    length: u16,
    /// How many choices meet them.
    choices: u16,
}

impl Block {
    fn demands(&self) -> &[Demand] {
        &self.demands[..self.length.into()]
    }

    fn position(&self, demand: Demand) -> Option<usize> {
        self.demands().iter().position(|other| other.is_about_the_same_as(demand))
    }

    /// The chance that it refuses a further demand, if that is met by a uniformly random share of all choices.
    fn strain(&self) -> f64 {
        1.0 / f64::from(self.choices + 1)
    }
}

/// A face: the layer of one border on one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side {
    pub border: usize,
    pub axis: usize,
}

enum Change {
    Block(usize, Block),
    Put(Side, Square),
    Taken(Side, Square),
    Inner,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    changes: usize,
    strain: f64,
}

pub(super) struct Draft<'a> {
    pub torus: &'a Torus<'a>,
    blocks: Vec<Block>,
    /// By border and axis.
    faces: Vec<[Face; 3]>,
    /// The queens that have been added within the core.
    inner: Vec<Point>,
    strain: f64,
    changes: Vec<Change>,
}

impl<'a> Draft<'a> {
    pub fn new(torus: &'a Torus<'a>) -> Self {
        let (shape, choices) = (torus.shape, torus.fibre.choices.len() as u16);
        Self {
            torus,
            blocks: vec![Block { demands: Default::default(), length: 0, choices }; shape.base.pow(2)],
            faces: (0..shape.borders).map(|_| [0; 3].map(|_| Face::new(shape.order()))).collect(),
            inner: Vec::new(),
            strain: 0.0,
            changes: Vec::new(),
        }
    }

    pub fn face(&self, Side { border, axis }: Side) -> &Face {
        &self.faces[border][axis]
    }

    pub fn point(&self, side: Side, square: Square) -> Point {
        in_layer(side.axis, self.torus.shape.layer_of(side.border), square)
    }

    pub fn inner_queens(&self) -> usize {
        self.inner.len()
    }

    pub fn mark(&self) -> Mark {
        Mark { changes: self.changes.len(), strain: self.strain }
    }

    /// How much likelier the blocks have become to refuse a demand, summed over them.
    pub fn strain_since(&self, mark: Mark) -> f64 {
        self.strain - mark.strain
    }

    pub fn go_back(&mut self, mark: Mark) {
        for change in self.changes.drain(mark.changes..).rev() {
            match change {
                Change::Block(number, block) => self.blocks[number] = block,
                Change::Put(Side { border, axis }, square) => self.faces[border][axis].take(square),
                Change::Taken(Side { border, axis }, square) => self.faces[border][axis].put(square),
                Change::Inner => drop(self.inner.pop()),
            }
        }
        self.strain = mark.strain;
    }

    /// Keeps what `change` does only if it succeeds.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Self) -> bool) -> bool {
        let mark = self.mark();
        let has_succeeded = change(self);
        if !has_succeeded {
            self.go_back(mark);
        }
        has_succeeded
    }

    /// Gives up every mark.
    pub fn commit(&mut self) {
        self.changes.clear();
    }

    /// Fails if the block could not meet it, or if another queen has the same need.
    pub fn demand(&mut self, (number, demand): Need) -> bool {
        let mut block = self.blocks[number];
        if block.demands().len() == MOST_DEMANDS || block.position(demand).is_some() {
            return false;
        }
        block.demands[usize::from(block.length)] = demand;
        block.length += 1;
        self.replace(number, block)
    }

    pub fn is_demanded(&self, (number, demand): Need) -> bool {
        self.blocks[number].position(demand).is_some()
    }

    pub fn release(&mut self, (number, demand): Need) {
        let mut block = self.blocks[number];
        let position = block.position(demand).expect("it has been demanded");
        block.length -= 1;
        block.demands[position] = block.demands[usize::from(block.length)];
        self.replace(number, block);
    }

    fn replace(&mut self, number: usize, mut block: Block) -> bool {
        block.choices = self.torus.fibre.count(block.demands());
        if block.choices > 0 {
            let old = std::mem::replace(&mut self.blocks[number], block);
            self.strain += block.strain() - old.strain();
            self.changes.push(Change::Block(number, old));
        }
        block.choices > 0
    }

    /// Takes a queen out of the core. Its block must then have had one there.
    pub fn cut(&mut self, point: Point) -> bool {
        self.demand(self.torus.queen_on(point))
    }

    /// Demands that no queen of the core attack `point` along a diagonal.
    pub fn shelter(&mut self, point: Point) -> bool {
        let torus = self.torus;
        self.attempt(|draft| torus.diagonals(point).all(|diagonal| draft.demand(torus.no_queen_along(point, diagonal))))
    }

    /// Lists a queen that is sheltered already: in the core, in a face, or in two faces if it is on an edge.
    pub fn list(&mut self, queen: Point) -> bool {
        let shape = self.torus.shape;
        let mut sides = (0..3).filter_map(|axis| Some(Side { border: shape.border_at(queen[axis])?, axis })).peekable();
        if sides.peek().is_none() {
            self.inner.push(queen);
            self.changes.push(Change::Inner);
        }
        self.attempt(|draft| {
            sides.all(|side @ Side { border, axis }| {
                let square = seen_along(axis, queen);
                let is_free = draft.face(side).is_free(square);
                if is_free {
                    draft.faces[border][axis].put(square);
                    draft.changes.push(Change::Put(side, square));
                }
                is_free
            })
        })
    }

    /// Adds a queen, unless something attacks it.
    pub fn add(&mut self, queen: Point) -> bool {
        self.torus.is_open(queen) && self.attempt(|draft| draft.list(queen) && draft.shelter(queen))
    }

    /// Takes back a queen that is on no edge.
    pub fn remove(&mut self, side: Side, square: Square) {
        let (torus, queen) = (self.torus, self.point(side, square));
        torus.diagonals(queen).for_each(|diagonal| self.release(torus.no_queen_along(queen, diagonal)));
        self.faces[side.border][side.axis].take(square);
        self.changes.push(Change::Taken(side, square));
    }

    /// Makes the first choice that is left for each block.
    pub fn certificate(&self) -> Certificate {
        let Torus { shape, fibre, plane, .. } = self.torus;
        let (m, default) = (shape.base, fibre.choices[0]);
        let narrow = |numbers: [usize; 3]| numbers.map(|number| number as u32);
        let choices = self.blocks.iter().map(|block| fibre.first(block.demands()).expect("each block keeps a choice"));
        let places = iproduct!(0..m as u32, 0..m as u32).map(<[u32; 2]>::from);
        let in_faces = iproduct!(0..shape.borders, 0..3, 0..shape.order()).filter_map(|(border, axis, row)| {
            let side = Side { border, axis };
            Some(self.point(side, [row, self.face(side).column_in(row)?]))
        });
        Certificate {
            order: shape.order() as u32,
            fibre: shape.fibre as u32,
            base: m as u32,
            offset: shape.core().start as u32,
            plane: narrow(*plane),
            blocks: places.zip(choices.map(narrow)).filter(|&(_, choice)| choice != narrow(default)).collect(),
            default: narrow(default),
            queens: in_faces.chain(self.inner.iter().copied()).map(narrow).sorted().dedup().collect(),
        }
    }
}
