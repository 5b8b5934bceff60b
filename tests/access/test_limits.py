import pytest


@pytest.mark.parametrize(
    ("content_type", "length"), [("multipart/form-data; boundary=x", 22 * 2**30), ("application/json", 3 * 2**20)]
)
def test_a_body_past_the_limit_is_refused_unread(admin, pages_of, content_type, length):
    response = pages_of(admin).generic("POST", "/api/uploads/", "x", content_type, CONTENT_LENGTH=str(length))
    assert response.status_code == 413
    assert "is larger than" in response.json()["detail"]
