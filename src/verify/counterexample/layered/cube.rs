//! The function f that a certificate defines.

use super::{Certificate, Fault, fault};

/// Keeps the product of two residues mod q within 64 bits.
const LARGEST_PRIME: u64 = u32::MAX as u64;
const MOST_CLASSES: u64 = 10_000;
const MOST_LAYERS: usize = 100_000;

/// A certificate that defines f on every layer. Its queens may still attack each other.
#[derive(Clone, Copy)]
pub(crate) struct Cube<'a> {
    pub(super) certificate: &'a Certificate,
    pub(super) q: u64,
    pub(crate) n: u64,
}

impl<'a> Cube<'a> {
    pub(crate) fn new(certificate: &'a Certificate) -> Result<Self, Fault> {
        check_header(certificate)?;
        let cube = Self { certificate, q: certificate.prime, n: 7 * certificate.prime };
        cube.check_pieces()?;
        cube.check_layers()?;
        Ok(cube)
    }

    /// f(y), for y below n.
    pub(crate) fn f(&self, y: u64) -> u64 {
        self.f_in_class(y, self.class(y + self.n - self.certificate.shift.0))
    }

    /// The seven layers that are `remainder` mod q, each with its f. They have one class, so this is quicker.
    pub(super) fn seven_layers(&self, remainder: u64) -> [(u64, u64); 7] {
        let class = self.class(remainder + self.n - self.certificate.shift.0);
        [0, 1, 2, 3, 4, 5, 6].map(|j| remainder + j * self.q).map(|y| (y, self.f_in_class(y, class)))
    }

    fn f_in_class(&self, y: u64, class: u64) -> u64 {
        let Certificate { shift: (y0, f0), pieces, layers, .. } = self.certificate;
        if let Some(&f) = layers.get(&y) {
            return f;
        }
        let u = y + self.n - y0;
        let g = if u.is_multiple_of(self.q) {
            self.join(4 * u % 7, 0)
        } else {
            let piece = pieces[&(u % 7, class)];
            self.join(piece.residue, piece.slope * (u % self.q) % self.q)
        };
        (g + f0) % self.n
    }

    /// χ(u): an M-th root of unity mod q, or 0 if q divides u.
    pub(super) fn class(&self, u: u64) -> u64 {
        self.power(u, (self.q - 1) / self.certificate.classes)
    }

    /// The number below n with these two residues.
    pub(super) fn join(&self, mod_7: u64, mod_q: u64) -> u64 {
        (0..7).map(|j| mod_q + j * self.q).find(|number| number % 7 == mod_7).expect("7 does not divide q")
    }

    /// `base` to the `exponent`, mod q.
    pub(super) fn power(&self, base: u64, mut exponent: u64) -> u64 {
        let (mut square, mut product) = (base % self.q, 1);
        while exponent > 0 {
            if exponent % 2 == 1 {
                product = product * square % self.q;
            }
            square = square * square % self.q;
            exponent /= 2;
        }
        product
    }

    /// A prime has only M roots of unity of order dividing M, so M pieces for each residue leave none out.
    fn check_pieces(&self) -> Result<(), Fault> {
        let Certificate { classes, pieces, .. } = self.certificate;
        for (&(a, c), piece) in pieces {
            let problem = if a >= 7 || piece.residue >= 7 {
                "a residue mod 7 must be below 7".into()
            } else if c >= self.q || piece.slope >= self.q {
                format!("its class and its slope must be below the prime, {}", self.q)
            } else if self.power(c, *classes) != 1 {
                format!("{c} is no class, since {c}^{classes} is not 1 mod {}", self.q)
            } else {
                continue;
            };
            return fault(format!("piece {a} {c}"), problem);
        }
        for a in 0..7 {
            if (pieces.range((a, 0)..(a + 1, 0)).count() as u64) < *classes {
                let missing = (1..self.q).map(|u| self.class(u)).find(|&c| !pieces.contains_key(&(a, c)));
                return fault(format!("piece {a} {}", missing.expect("each root is a class")), "it is missing");
            }
        }
        Ok(())
    }

    fn check_layers(&self) -> Result<(), Fault> {
        let Certificate { shift, layers, .. } = self.certificate;
        if layers.len() > MOST_LAYERS {
            return fault("layers", format!("{} are past the limit of {MOST_LAYERS}", layers.len()));
        }
        let too_large = format!("both numbers must be below n = {}", self.n);
        if shift.0.max(shift.1) >= self.n {
            return fault("shift", too_large);
        }
        match layers.iter().find(|&(&y, &f)| y.max(f) >= self.n) {
            Some((y, _)) => fault(format!("layer {y}"), too_large),
            None => Ok(()),
        }
    }
}

/// A prime above 7 makes n = 7q prime to 6, which is why the queens of one layer are at peace.
fn check_header(&Certificate { prime: q, classes, .. }: &Certificate) -> Result<(), Fault> {
    if !(11..=LARGEST_PRIME).contains(&q) {
        return fault("prime", format!("it must lie in 11..{LARGEST_PRIME}"));
    }
    if let Some(divisor) = (2..=q.isqrt()).find(|&divisor| q.is_multiple_of(divisor)) {
        return fault("prime", format!("{q} is divisible by {divisor}"));
    }
    if !(1..=MOST_CLASSES).contains(&classes) {
        return fault("classes", format!("it must lie in 1..{MOST_CLASSES}"));
    }
    if !(q - 1).is_multiple_of(classes) {
        return fault("classes", format!("{classes} does not divide {}, the prime less one", q - 1));
    }
    Ok(())
}
