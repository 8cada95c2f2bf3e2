# Rscript glmnet.R FOLDER cross-validation|refits REFITS
# Reads x.mtx, rows.csv and penalties.csv; writes answer.csv and prints wall and CPU seconds.
if (!suppressMessages(require(glmnet))) quit(status = 9)
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
x <- as(Matrix::readMM("x.mtx"), "CsparseMatrix")
rows <- read.csv("rows.csv")
y <- rows$y
# Our penalty is on a sum of squares. glmnet's is on their mean, with y scaled to variance one.
lambda <- read.csv("penalties.csv")$penalty * sd(y) / length(y)
refit <- function(weights, ...) {
  fit <- glmnet(x, y, weights = weights, alpha = 0, lambda = lambda[1], standardize = FALSE, ...)
  as.numeric(fit$beta)
}
# The fit that is compared with ours converges fully. The timed ones stop sooner, by default.
whole <- refit(rep(1, length(y)), thresh = 1e-12)

if (arguments[2] == "cross-validation") {
  trained_on <- 1 - 1 / max(rows$fold)
  times <- replicate(3, system.time(answer <<- rev(cv.glmnet(
    x, y, alpha = 0, lambda = lambda / trained_on, foldid = rows$fold, standardize = FALSE
  )$cvm)))
  time <- times[, which.min(times["elapsed", ])]
} else {
  set.seed(0)
  resample <- function() tabulate(sample.int(length(y), replace = TRUE), length(y))
  time <- system.time(refits <- replicate(as.integer(arguments[3]), refit(resample())))
  answer <- cbind(whole, refits)
}
write.table(answer, "answer.csv", sep = ",", row.names = FALSE, col.names = FALSE)
cat(time[["elapsed"]], time[["user.self"]] + time[["sys.self"]])
