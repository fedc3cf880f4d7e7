//! One table's weights in a plain order: in floating point for training, and fixed for files.

use super::Shape;

/// The limits that keep the integer sums from overflowing.
pub(crate) const HIDDEN_MAX: f32 = 8.0;
pub(crate) const SECOND_MAX: f32 = 16.0;
pub(crate) const WEIGHT_MAX: f32 = 3.0;
/// Fractional bits of rows, biases and activations.
pub(super) const UNIT_BITS: u32 = 9;
/// Those of a row's weight once it is rounded to a byte, and the most that fits one.
pub(super) const ROW_BITS: u32 = 6;
pub(crate) const ROW_MAX: f32 = i8::MAX as f32 / (1 << ROW_BITS) as f32;
/// Fractional bits of the other weights.
pub(super) const WEIGHT_BITS: u32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights<T> {
    pub shape: Shape,
    /// The rows, and then the [layers](super::Widths::layers).
    pub numbers: Vec<T>,
}

impl<T: Copy + Default> Weights<T> {
    pub fn zeroed(shape: Shape) -> Self {
        let numbers =
            vec![T::default(); shape.rows() * shape.widths.row() + shape.widths.layers().len];
        Self { shape, numbers }
    }

    /// The rows and the layers.
    pub fn parts(&self) -> (&[T], &[T]) {
        self.numbers.split_at(self.numbers.len() - self.shape.widths.layers().len)
    }

    pub fn parts_mut(&mut self) -> (&mut [T], &mut [T]) {
        let rows = self.numbers.len() - self.shape.widths.layers().len;
        self.numbers.split_at_mut(rows)
    }

    fn converted<U>(&self, convert: impl Fn(T, f32) -> U) -> Weights<U> {
        let ((rows, layers), at) = (self.parts(), self.shape.widths.layers());
        let one = |is_unit: bool| (1 << if is_unit { UNIT_BITS } else { WEIGHT_BITS }) as f32;
        let is_bias = |index| at.second_bias.contains(&index) || at.policy_bias.contains(&index);
        let layers =
            layers.iter().enumerate().map(|(index, &weight)| convert(weight, one(is_bias(index))));
        let numbers = rows.iter().map(|&weight| convert(weight, one(true))).chain(layers).collect();
        Weights { shape: self.shape.clone(), numbers }
    }
}

impl Weights<f32> {
    pub fn quantised(&self) -> Weights<i16> {
        self.converted(|weight, one| (weight * one).round() as i16)
    }
}

impl Weights<i16> {
    pub fn in_floats(&self) -> Weights<f32> {
        self.converted(|weight, one| f32::from(weight) / one)
    }
}
