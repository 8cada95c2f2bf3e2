CREATE OR REPLACE VIEW leaderboard AS
SELECT * FROM leaderboard_on(DATE '9999-12-31');
