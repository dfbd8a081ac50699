mod dataflow;
mod exercises;
mod lessons;
mod next_move;
